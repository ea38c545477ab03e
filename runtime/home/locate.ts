import { join } from "node:path";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { shortHash } from "../../base/short-hash.js";

const LONGEST_NAME = 200;

/** Where a named home lies below the folder of all homes, with forward slashes. */
export function homeFolder(agent: string, name: string): string {
  if (name.trim() === "" || name.length > LONGEST_NAME || /^\.|[/\\\p{Cc}]/u.test(name)) {
    throw new AgentError({
      code: "USAGE",
      message: `${JSON.stringify(name.slice(0, LONGEST_NAME))} cannot name a home`,
      hint: `Use a name such as \`task-42\`: no path, no leading dot, at most ${LONGEST_NAME} characters`,
    });
  }
  // Any other name is shortened, which leaves room for sockets and is safe on disks that ignore letter case.
  if (/^[a-z0-9][a-z0-9_-]{0,15}$/.test(name)) return `${agent}/${name}`;
  const start = name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "")
    .slice(0, 6);
  return `${agent}/${start}+${shortHash(name.normalize()).slice(-9)}`;
}

export function homePath(agent: string, name: string, { dirs }: Pick<Context, "dirs">): string {
  return join(dirs.homes, homeFolder(agent, name));
}
