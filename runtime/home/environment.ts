import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { systemVariables, toolchainRoots } from "../../agents/discovery/toolchains.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { readUserFile } from "../../base/user-json.js";
import type { TempFile } from "./seed.js";

export type Variables = Record<string, string>;

/** `true` passes on the caller's own value. */
export type AskedVariables = Readonly<Record<string, string | true>>;

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];
const ANYWHERE = [
  ...["LANG", "LANGUAGE", "LC_*", "TZ", "TERM", "TERM_PROGRAM", "COLORTERM", "NO_COLOR"],
  ...[...PROXIES, ...PROXIES.map((name) => name.toLowerCase()), "NODE_USE_ENV_PROXY", "NODE_USE_SYSTEM_CA"],
];
const CA_FILES = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "AWS_CA_BUNDLE",
];
const RELOCATING = /^(HOME|USERPROFILE|(LOCAL)?APPDATA|XDG_(CONFIG|DATA|STATE|CACHE)_HOME)$/;

/** The caller's variables that any agent gets. */
export function inheritedVariables(runsHostPrograms: boolean, context: Context): Variables {
  return {
    ...pickVariables(ANYWHERE, context),
    ...(runsHostPrograms && { ...systemVariables(context), ...toolchainRoots(context) }),
  };
}

/** `names` may end in `*`. */
export function pickVariables(names: readonly string[], { env }: Context): Variables {
  const all = names.flatMap((name) =>
    name.endsWith("*") ? Object.keys(env).filter((key) => key.startsWith(name.slice(0, -1))) : name,
  );
  return Object.fromEntries(all.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}

export function relocates(descriptor: AgentDescriptor, name: string): boolean {
  return RELOCATING.test(name) || Object.hasOwn(descriptor.env?.relocating ?? {}, name);
}

/** The values of `--env`. */
export function askedVariables(descriptor: AgentDescriptor, asked: AskedVariables, { env }: Context): Variables {
  const refuse = (message: string, hint: string): never => {
    throw new AgentError({ code: "USAGE", message, hint });
  };
  const values: Variables = {};
  for (const [name, given] of Object.entries(asked)) {
    // The text is not shown, since a mistyped option may be the secret itself.
    if (!/^[A-Za-z_]\w*$/.test(name))
      refuse("`--env` was given something that is not a variable's name", "Use `--env NAME` or `--env NAME=value`");
    if (relocates(descriptor, name))
      refuse(
        `${name} would move ${descriptor.name}'s state out of its home`,
        "Use `--home <name>`, or `--home host` for the real home",
      );
    const value =
      (given === true ? env[name] : given) ??
      refuse(`\`--env ${name}\` names a variable that is not set`, `Export ${name}, or use \`--env ${name}=value\``);
    if (value.includes("\0")) refuse(`The value of ${name} holds a NUL`, "No environment can carry that; remove it");
    values[name] = value;
  }
  return values;
}

export function homeVariables(os: string, home: string, temp: string): Variables {
  if (os !== "win32") return { HOME: home, TMPDIR: temp };
  return {
    HOME: home,
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    TEMP: temp,
    TMP: temp,
  };
}

/** CA settings. Where the caller's files are out of sight, `inTemp` is given and they travel as copies. */
export function certificates(
  context: Context,
  inTemp?: (path: string) => string,
): { env: Variables; files: TempFile[] } {
  if (!inTemp) return { env: pickVariables([...CA_FILES, "SSL_CERT_DIR"], context), files: [] };
  const named = Object.entries(pickVariables(CA_FILES, context))
    .map(([name, path]) => [name, path && resolve(context.cwd, path)] as const)
    .filter(([, path]) => existsSync(path));
  const sources = [...new Set(named.map(([, path]) => path))];
  const copyOf = (source: string): string => `certificates/${sources.indexOf(source)}.pem`;
  return {
    env: Object.fromEntries(named.map(([name, path]) => [name, inTemp(copyOf(path))])),
    files: sources.map((path) => ({ path: copyOf(path), content: readUserFile(path, "CA file").toString() })),
  };
}
