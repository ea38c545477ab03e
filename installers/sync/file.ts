import { lstatSync, rmdirSync } from "node:fs";
import { posix } from "node:path";
import { AgentError, hasCode } from "../../base/errors.js";
import { ifPresent } from "../../base/files.js";
import { atHomePath, readInHome, removeInHome, writeInHome } from "../../runtime/home/home-files.js";
import { seedKey } from "../../runtime/home/record.js";
import { decide, fileMark, type Marks, remember, type SyncChange } from "./marks.js";

export interface Syncing {
  readonly home: string;
  readonly marks: Marks;
  readonly dryRun: boolean;
}

export interface Content {
  readonly bytes: Buffer;
  readonly executable: boolean;
}

/** Brings one whole file in line with the user's, which `undefined` says is gone. */
export function syncFile(path: string, theirs: Content | undefined, { home, marks, dryRun }: Syncing): SyncChange[] {
  const id = seedKey(path);
  const [has, wants] = [lookInHome(home, path), theirs].map((file) => file && fileMark(file.bytes, file.executable));
  const action = decide(has, wants, marks.get(id));
  if (!dryRun && action !== "kept" && action !== "unchanged") {
    if (theirs) writeInHome(home, path, theirs.bytes, theirs.executable ? 0o700 : 0o600);
    else removeWithEmptyFolders(home, path);
  }
  remember(marks, id, action, wants);
  return has || wants ? [{ path, action }] : [];
}

/** An agent would take the empty folder of a skill for a broken one. */
function removeWithEmptyFolders(home: string, path: string): void {
  removeInHome(home, path);
  try {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      atHomePath(home, folder, false, (place) => rmdirSync(place));
    }
  } catch (error) {
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "EBUSY")) throw error;
  }
}

/** The home's file, if nothing else stands in its place or on the way to it. */
export function lookInHome(home: string, path: string): Content | undefined {
  const stats = ifPresent(() => atHomePath(home, path, false, (place) => lstatSync(place)));
  if (!stats) return undefined;
  const bytes = readInHome(home, path);
  if (bytes) return { bytes, executable: (stats.mode & 0o100) !== 0 };
  const message = "the home has a link, a folder or a very large file in its place";
  throw new AgentError({ code: "UNSAFE_HOME", message, hint: "Move it away" });
}
