import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Context } from "../../../base/context.js";
import { ifPresent } from "../../../base/files.js";
import { below } from "../confined/below.js";
import type { Mount } from "../plan.js";

/** Folders that hold other people's files and sockets. A toolchain may lie in one, and never be one. */
const SHARED = ["/home", "/root", "/tmp", "/run", "/var/tmp", "/etc", "/mnt", "/media"];

/** `undefined` for a path that is not there, or that the caller cannot reach. */
export function realPath(path: string): string | undefined {
  try {
    return existsSync(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The caller's home and our state, which no sandbox sees. */
function privateFolders({ userHome, dirs }: Context): string[] {
  return [userHome, ...Object.values(dirs)].flatMap((folder) => realPath(folder) ?? []);
}

/** Read-only mounts that show each of `paths` where it is, with whatever its links lead to. */
export function showPaths(paths: readonly string[], planned: readonly Mount[], context: Context): Mount[] {
  const secret = privateFolders(context);
  // A home can lie below /usr or /opt, where it is covered up instead.
  const tooWide = (source: string): boolean =>
    source !== "/usr" && source !== "/opt" && [...SHARED, ...secret].some((folder) => below(folder, source));
  const reaches = ({ target }: Mount, path: string): boolean =>
    below(path, target) && !secret.some((folder) => below(path, folder) && below(folder, target));
  // What lies in these is there already, and its links are an agent's to choose.
  const own = planned.filter(({ source, target, writable }) => writable || source === target);
  const shown: Mount[] = [];
  const show = (path: string): void => {
    const source = realPath(path);
    if (!source || tooWide(source)) return;
    if (own.some((mount) => below(path, mount.source) || below(source, mount.source))) return;
    const outer = shown.find((mount) => reaches(mount, path));
    if (!outer) shown.push({ source, target: path, writable: false, role: "program" });
    // A link inside a mounted folder is still a link in the sandbox.
    else if (!below(source, outer.source)) show(throughFirstLink(outer.target, path) ?? source);
  };
  for (const path of new Set(paths.map((path) => resolve(path)).sort((a, b) => a.length - b.length))) show(path);
  return shown;
}

/** What `shown` brings along and must be covered: private folders, as under /usr/home, and listening sockets. */
export function strayPaths(shown: readonly Mount[], context: Context): { folders: string[]; sockets: string[] } {
  const inside = (path: string): string[] =>
    shown.filter(({ source }) => below(path, source)).map(({ source, target }) => target + path.slice(source.length));
  const table = ifPresent(() => readFileSync("/proc/net/unix", "utf8")) ?? "";
  const sockets = [...new Set(table.match(/(?<= )\/.*$/gm))].filter((path) => inside(path).length > 0);
  return {
    folders: [realPath("/home") ?? "/home", ...privateFolders(context)].flatMap(inside),
    sockets: sockets.filter((path) => existsSync(path) && lstatSync(path).isSocket()).flatMap(inside),
  };
}

function throughFirstLink(from: string, path: string): string | undefined {
  const names = path.slice(from.length + 1).split("/");
  let here = from;
  for (const [index, name] of names.entries()) {
    here = join(here, name);
    if (lstatSync(here).isSymbolicLink()) return resolve(dirname(here), readlinkSync(here), ...names.slice(index + 1));
  }
  return undefined;
}
