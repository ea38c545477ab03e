import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPresent, isWithin } from "../../base/files.js";

/**
 * The repository that a linked worktree keeps its objects in. An agent can rewrite the worktree's `.git` file, so it
 * counts only if the repository, which lies outside the workspace, names this worktree in return.
 */
export function linkedRepository(workspace: string): string | undefined {
  const marker = join(workspace, ".git");
  const own = pathIn(marker, "gitdir:");
  if (!own || isWithin(own, workspace) || basename(dirname(own)) !== "worktrees") return undefined;
  const repository = dirname(dirname(own));
  return pathIn(join(own, "gitdir"), "") === marker && existsSync(join(repository, "objects")) ? repository : undefined;
}

function pathIn(file: string, prefix: string): string | undefined {
  const stat = lstatSync(file, { throwIfNoEntry: false });
  const text = stat?.isFile() && stat.size < 4096 ? readFileSync(file, "utf8") : undefined;
  if (!text?.startsWith(prefix) || text.includes("\0")) return undefined;
  return ifPresent(() => realpathSync(resolve(dirname(file), text.slice(prefix.length).trim())));
}
