import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { hasCode } from "./errors.js";

/** For names that must not collide. It is no secret, and spares a warm launch the loading of `node:crypto`. */
export function randomId(length = 10): string {
  return Array.from({ length }, () => Math.floor(Math.random() * 36).toString(36)).join("");
}

/** The result of `read`, or `undefined` when the file or folder is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Node's recursive `mkdir` says ENOENT for a read-only or full disk too, so the step that fails is taken alone. */
export function makeFolders(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    if (!hasCode(error, "ENOENT") || dirname(path) === path) throw error;
    makeFolders(dirname(path));
    if (!existsSync(path)) mkdirSync(path);
  }
}

interface WriteOptions {
  readonly mode?: number;
  /** Wait for the disk, so that a power cut cannot leave the file empty. */
  readonly durable?: boolean;
}

/** Readers see the old content or the new, whenever we are killed. A link at `path` is replaced, not followed. */
export function writeAtomically(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  makeFolders(dirname(path));
  const draft = join(dirname(path), `.${basename(path)}.${randomId()}.tmp`);
  const file = openSync(draft, "wx", options.mode ?? 0o644);
  try {
    try {
      writeFileSync(file, content);
      if (options.durable) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Whether `path` is `folder` or lies below it. Links are not resolved. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Changes when one of the files is replaced. */
export function fileFingerprint(...paths: string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return stats.map((stat) => `${stat?.ino}:${stat?.size}:${stat?.ctimeMs}`).join();
}

/** `isWithin` for tidy paths in a home, with forward slashes on every system. It compares only their text. */
export function isAtOrBelow(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
