import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { readUserFile } from "../../base/user-json.js";

/** Where the user's own copy of the agent keeps `path`: below the real home, unless they have moved that folder. */
export function userPath(descriptor: AgentDescriptor, path: string, { env, cwd, userHome }: Context): string {
  const moved = Object.entries(descriptor.env?.relocating ?? {})
    .flatMap(([name, folder]) => {
      const prefix = folder === "." ? "" : `${folder}/`;
      const to = env[name];
      return to && folder && path.startsWith(prefix)
        ? [{ prefix, path: resolve(cwd, to, path.slice(prefix.length)) }]
        : [];
    })
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return moved.find((place) => existsSync(dirname(place.path)))?.path ?? join(userHome, path);
}

export function readUsersCopy(
  descriptor: AgentDescriptor,
  path: string,
  context: Context,
): { path: string; bytes: Buffer } | undefined {
  const found = userPath(descriptor, path, context);
  return existsSync(found) ? { path: found, bytes: readUserFile(found, "file") } : undefined;
}
