import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "ini";
import type { Context } from "../../../base/context.js";
import type { Environment } from "../../../base/directories.js";
import { ifPresent } from "../../../base/files.js";

/** `npm run`, `npx` and their peers export the project's settings, which must not steer an install. */
export function withoutProjectSettings({ env, os }: Pick<Context, "env" | "os">): Environment {
  const spell = (name: string): string => (os === "win32" ? name.toUpperCase() : name);
  const prefix = spell("npm_config_");
  const project = env[spell("npm_config_local_prefix")];
  if (!project && !env[spell("npm_execpath")]) return env;
  // Only npm says which project it ran in.
  const settings = project ? parse(ifPresent(() => readFileSync(join(project, ".npmrc"), "utf8")) ?? "") : undefined;
  const isExported = ([name, value = ""]: [string, string | undefined]): boolean => {
    if (!name.startsWith(prefix)) return false;
    if (!settings) return true;
    const key = name.slice(prefix.length).replaceAll("_", "-").toLowerCase();
    return key === "registry" ? couldBe(settings.registry, value) : key in settings;
  };
  return Object.fromEntries(Object.entries(env).filter((variable) => !isExported(variable)));
}

/** npm leaves a variable that the user set as it is, so another address than the project's is the user's own. */
function couldBe(setting: unknown, exported: string): boolean {
  const normal = (address: string): string =>
    (URL.canParse(address) ? new URL(address).href : address).replace(/\/$/, "");
  return typeof setting === "string" && (setting.includes("${") || normal(setting) === normal(exported));
}
