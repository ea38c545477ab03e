import type { Environment } from "../../base/directories.js";

const RELOCATING = /^(HOME|TMPDIR|XDG_\w+_HOME)$/;

/** An image's or pod's variables, less those that would lead the agent away from its home and temp folder. */
export function withoutRelocating(env: Environment, agentsOwn: object = {}): Record<string, string> {
  const stays = (entry: [string, string | undefined]): entry is [string, string] =>
    entry[1] !== undefined && !RELOCATING.test(entry[0]) && !Object.hasOwn(agentsOwn, entry[0]);
  return Object.fromEntries(Object.entries(env).filter(stays));
}
