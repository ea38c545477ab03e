import { lstatSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { AgentError, hasCode } from "../../../base/errors.js";
import { quote } from "../../../base/shell-quote.js";
import { atHomePath } from "../../home/home-files.js";
import type { Mount } from "../plan.js";
import { below } from "./below.js";

/**
 * Puts outer mounts before inner ones, and makes the points of those that lie in a folder of the caller's, as a
 * workspace below /root does. An engine would make them as root, and through any link that the agent left there.
 */
export function arrangeMounts(mounts: readonly Mount[]): Mount[] {
  const arranged: Mount[] = [];
  for (const mount of mounts.toSorted((a, b) => a.target.length - b.target.length)) {
    const outer = arranged.findLast(({ target }) => below(mount.target, target));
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
  const path = relative(outer.target, mount.target);
  const isFolder = statSync(mount.source).isDirectory();
  atHomePath(outer.source, path, true, (place) => {
    try {
      if (isFolder) mkdirSync(place);
      else writeFileSync(place, "", { flag: "wx" });
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
    const found = lstatSync(place);
    if (isFolder ? found.isDirectory() : found.isFile()) return;
    const point = join(outer.source, path);
    throw new AgentError({
      code: outer.role === "home" ? "UNSAFE_HOME" : "UNSAFE_WORKSPACE",
      message: `${mount.target} cannot be mounted, since ${point} is not a plain ${isFolder ? "folder" : "file"}`,
      hint: `Look at it, then move it away: \`mv ${quote(point)} ${quote(`${point}.old`)}\``,
    });
  });
}

function clash(first: Mount, second: Mount): AgentError {
  return new AgentError({
    code: "USAGE",
    message: `Both ${first.source} and ${second.source} would be mounted at ${first.target}`,
    hint: "Choose another workspace, or another target for `--mount`",
  });
}
