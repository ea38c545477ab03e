import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ifPresent } from "../../base/files.js";
import { ownerState } from "./owner.js";

/** No install takes this long. */
const UNKNOWN_OWNER_MS = 6 * 3_600_000;

export function childrenOf(folder: string): string[] {
  return (ifPresent(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

export function ageOf(path: string): number {
  return Date.now() - (ifPresent(() => lstatSync(path))?.mtimeMs ?? Date.now());
}

/** Whether the process that was writing a file or folder with an owned name will never finish it. */
export function isAbandoned(path: string): boolean {
  const state = ownerState(basename(path));
  return state === "dead" || (state === "unknown" && ageOf(path) > UNKNOWN_OWNER_MS);
}

export function bytesAt(path: string): number {
  const stats = ifPresent(() => lstatSync(path));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return childrenOf(path).reduce((sum, child) => sum + bytesAt(child), 0);
}
