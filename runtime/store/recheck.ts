import { join } from "node:path";
import { writeState } from "../../base/state-file.js";
import { describeFile } from "./scan.js";
import type { Tree, TreeFile } from "./tree.js";

/** Hashes files whose time is off, and notes the times so that the next launch need not. */
export async function recheck(tree: Tree, files: readonly TreeFile[], record: string, times: string): Promise<boolean> {
  if (files.some(([path, , , hash]) => describeFile(join(tree.path, path), path)[3] !== hash)) return false;
  try {
    writeState(record, { times });
  } catch {
    // A read-only cache costs time, and nothing else.
  }
  return true;
}
