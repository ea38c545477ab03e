import { lstatSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { AgentError, hasCode } from "../../../base/errors.js";
import { isWithin } from "../../../base/files.js";
import { quote } from "../../../base/shell-quote.js";
import type { Mount } from "../plan.js";

/**
 * Puts outer mounts before inner ones, and makes the points of those that lie in a folder of the caller's, as a
 * workspace below /root does. An engine would make them as root, and through any link that the agent left there.
 */
export function arrangeMounts(mounts: readonly Mount[]): Mount[] {
  const arranged: Mount[] = [];
  for (const mount of mounts.toSorted((a, b) => a.target.length - b.target.length)) {
    const outer = arranged.findLast(({ target }) => isWithin(mount.target, target));
    if (outer?.target === mount.target) {
      if (outer.source !== mount.source) throw clash(outer, mount);
      if (mount.writable) arranged[arranged.indexOf(outer)] = mount;
      continue;
    }
    if (outer?.writable) makeMountPoint(outer, mount);
    arranged.push(mount);
  }
  return arranged;
}

function makeMountPoint(outer: Mount, mount: Mount): void {
  const names = relative(outer.target, mount.target).split("/");
  const isFolder = statSync(mount.source).isDirectory();
  let path = outer.source;
  for (const [index, name] of names.entries()) {
    path = join(path, name);
    const folder = isFolder || index < names.length - 1;
    try {
      if (folder) mkdirSync(path);
      else writeFileSync(path, "", { flag: "wx" });
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
    const found = lstatSync(path);
    if (folder ? found.isDirectory() : found.isFile()) continue;
    throw new AgentError({
      code: outer.role === "home" ? "UNSAFE_HOME" : "UNSAFE_WORKSPACE",
      message: `${mount.target} cannot be mounted, since ${path} is not a plain ${folder ? "folder" : "file"}`,
      hint: `Look at it, then move it away: \`mv ${quote(path)} ${quote(`${path}.old`)}\``,
    });
  }
}

function clash(first: Mount, second: Mount): AgentError {
  return new AgentError({
    code: "USAGE",
    message: `Both ${first.source} and ${second.source} would be mounted at ${first.target}`,
    hint: "Choose another workspace, or another target for `--mount`",
  });
}
