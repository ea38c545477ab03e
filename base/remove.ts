import { chmodSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "./errors.js";

/** Removes a folder and all in it, read-only folders too. It follows no link. */
export function removeTree(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 2 };
  try {
    rmSync(path, options);
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM", "ENOTEMPTY")) throw error;
    unlockFolders(path);
    rmSync(path, options);
  }
}

function unlockFolders(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) unlockFolders(join(path, name));
}
