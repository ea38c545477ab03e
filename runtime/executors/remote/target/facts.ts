import { statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Context } from "../../../../base/context.js";
import { hostPlatform } from "../../../../base/platform.js";
import type { Facts, Folders, Site } from "../messages.js";

export function gatherFacts(site: Site, watched: readonly string[], context: Context): Facts {
  const folders = site.kind === "container" ? site.folders : accountFolders(context);
  const stamps = Object.fromEntries(watched.map((path) => [path, stampOf(path)]));
  return { ...folders, platform: hostPlatform(context), node: context.node, stamps };
}

/** The target's PATH, on which the agent's scripts find a Node even if the login's has none. */
export function searchPath({ env, node }: Context): string {
  return [...new Set([...(env.PATH ?? "").split(delimiter), dirname(node.path)])].filter(Boolean).join(delimiter);
}

function accountFolders({ dirs }: Context): Folders {
  // The default workspace is not the real home, which is what isolation is to keep the agent from writing to.
  return { homes: dirs.homes, store: join(dirs.data, "received", "v1"), cwd: join(dirs.data, "workspace") };
}

/** It leaves out the inode and ctime, which differ from one container of an image to the next. */
function stampOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return `${stat?.size}:${stat?.mtimeMs}:${stat?.mode}`;
}
