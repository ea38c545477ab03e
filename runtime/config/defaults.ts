import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import type { LaunchSettings } from "../launch-options.js";
import { readConfig } from "./read.js";

/** Fills in what the caller left out: from the agent's entry in the config file, then from its `defaults`. */
export type Defaults = <Options extends LaunchSettings>(descriptor: AgentDescriptor, options: Options) => Options;

export async function loadDefaults(context: Context): Promise<Defaults> {
  const path = join(context.dirs.config, "config.json");
  if (!existsSync(path)) return (_descriptor, options) => options;
  const config = await readConfig(path, context);
  return (descriptor, options) => {
    const layers = [config.get(""), config.get(descriptor.id), options];
    const given = layers.flatMap((layer) => Object.entries(layer ?? {}).filter(([, value]) => value !== undefined));
    const env = Object.assign({}, ...layers.map((layer) => layer?.env));
    return { ...options, ...Object.fromEntries(given), env, mounts: layers.flatMap((layer) => layer?.mounts ?? []) };
  };
}
