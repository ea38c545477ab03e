import { join, resolve } from "node:path";
import { findAgent } from "../../agents/lookup.js";
import { type Check, readCheckedFiles } from "../../base/checked-files.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { LaunchSettings } from "../launch-options.js";
import type { Config } from "./schema.js";

/** Launch defaults: those for all agents under the empty name, and each agent's under its id. */
export async function readConfig(path: string, context: Context): Promise<Map<string, LaunchSettings>> {
  const loadCheck = async (): Promise<Check<Config>> => (await import("./schema.js")).checkConfig;
  const [config = {}] = await readCheckedFiles([path], "config file", loadCheck, context);
  if (config instanceof AgentError) throw config;
  const { defaults = {}, agents = {} } = config;
  const invalid = (name: string, problem: string, hint: string): AgentError =>
    new AgentError({
      code: "INVALID_CONFIG",
      message: `The config file ${path} is not valid: \`agents.${name}\`: ${problem}`,
      hint,
    });
  const all = new Map([["", withFullPaths(defaults, context)]]);
  for (const [name, settings] of Object.entries(agents)) {
    // A mistyped name would silently drop that agent's sandbox.
    const { descriptor } = await findAgent(name, context).catch((error: AgentError) => {
      throw invalid(name, error.message, error.hint);
    });
    if (all.has(descriptor.id)) throw invalid(name, `${descriptor.name} is there twice`, "Merge the two entries");
    all.set(descriptor.id, withFullPaths(settings, context));
  }
  return all;
}

/** In a file no shell expands `~`, and the working directory could be anything. */
function withFullPaths(settings: LaunchSettings, { userHome, dirs }: Context): LaunchSettings {
  const full = (path: string): string =>
    /^~([/\\]|$)/.test(path) ? join(userHome, path.slice(1)) : resolve(dirs.config, path);
  const { cwd, nativePath, podTemplate, mounts } = settings;
  return {
    ...settings,
    ...(cwd && { cwd: full(cwd) }),
    ...(nativePath && { nativePath: full(nativePath) }),
    ...(podTemplate && { podTemplate: full(podTemplate) }),
    ...(mounts && { mounts: mounts.map((mount) => ({ ...mount, source: full(mount.source) })) }),
  };
}
