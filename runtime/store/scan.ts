import { createHash, hash } from "node:crypto";
import { closeSync, type Dirent, fstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { hasCode } from "../../base/errors.js";
import type { TreeFile } from "./tree.js";

/** Small enough to stay in the processor's cache between reading and hashing. */
const block = Buffer.allocUnsafe(256 * 1024);
const BREATH_MS = 20;

/** Recomputes `Tree.digest` from the folder alone. */
export async function digestTree(root: string): Promise<string> {
  return digestOf(await scanTree(root));
}

export function digestOf(files: readonly TreeFile[]): string {
  return hash("sha256", JSON.stringify(sortFiles(files))).slice(0, 32);
}

export function sortFiles(files: readonly TreeFile[]): TreeFile[] {
  return files.toSorted((left, right) => (left[0] < right[0] ? -1 : 1));
}

/** Hashes every file below `root`. Synchronous calls are several times faster on small files than the thread pool. */
export async function scanTree(root: string, signal?: AbortSignal): Promise<TreeFile[]> {
  const files: TreeFile[] = [];
  const folders = [""];
  let breathed = Date.now();
  for (const folder of folders) {
    for (const entry of readable(() => readdirSync(`${root}/${folder}`, { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else files.push(readable(() => describeEntry(entry, `${root}/${path}`, path)) ?? [path, "file", 0, ""]);
      if (Date.now() - breathed < BREATH_MS) continue;
      await breathe();
      signal?.throwIfAborted();
      breathed = Date.now();
    }
  }
  return files;
}

export function describeFile(file: string, path: string): TreeFile {
  const handle = openSync(file, "r");
  try {
    const { size, mode } = fstatSync(handle);
    const kind = mode & 0o100 ? "executable" : "file";
    let read = readSync(handle, block, 0, block.length, null);
    if (read === size) return [path, kind, size, hash("sha256", block.subarray(0, read))];
    const sum = createHash("sha256");
    for (; read > 0; read = readSync(handle, block, 0, block.length, null)) sum.update(block.subarray(0, read));
    return [path, kind, size, sum.digest("hex")];
  } finally {
    closeSync(handle);
  }
}

function describeEntry(entry: Dirent, file: string, path: string): TreeFile | undefined {
  if (entry.isSymbolicLink()) return [path, "link", 0, readlinkSync(file)];
  // Opening a pipe would hang.
  return entry.isFile() ? describeFile(file, path) : undefined;
}

/** What is gone or unreadable is damage to report, not a reason to stop. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EIO")) return undefined;
    throw error;
  }
}
