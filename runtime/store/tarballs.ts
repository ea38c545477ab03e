import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { AgentError, hasCode } from "../../base/errors.js";
import { makeFolders } from "../../base/files.js";
import { type Place, partialFolder, tarballFolder } from "./layout.js";
import { ownedName } from "./owner.js";

export const BLOCK_BYTES = 2 ** 20;

export type Blocks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Takes the bytes as they pass, before it is known whether they are the right ones. */
export type Tap = (block: Buffer) => Promise<void> | void;

export interface Expected {
  /** Such as `sha512-<base64>`. Without it, any bytes are kept, under their SHA-256. */
  readonly integrity?: string;
  /** Such as "pi-acp@0.0.34 from <registry>". */
  readonly what: string;
  readonly hint: string;
}

export function tarballPath(integrity: string, place: Place): string {
  const [algorithm = "", sum = ""] = integrity.split("-");
  return join(tarballFolder(place), `${algorithm.replace(/\W/g, "")}-${Buffer.from(sum, "base64").toString("hex")}`);
}

/** Reads a kept tarball through `tap`, and tells whether it was there and whole. */
export async function readTarball(integrity: string, place: Place, tap?: Tap): Promise<boolean> {
  try {
    return (await digest(fileBlocks(tarballPath(integrity, place)), integrity, tap)) === integrity;
  } catch (error) {
    if (hasCode(error, "ENOENT", "EIO")) return false;
    throw error;
  }
}

/** Keeps the bytes if they are the expected ones, and returns their integrity. */
export async function putTarball(blocks: Blocks, expected: Expected, place: Place, tap?: Tap): Promise<string> {
  makeFolders(partialFolder(place));
  const draft = join(partialFolder(place), ownedName());
  const file = openSync(draft, "wx", 0o644);
  try {
    const found = await digest(blocks, expected.integrity ?? "sha256", (block) => {
      writeFileSync(file, block);
      return tap?.(block);
    }).finally(() => closeSync(file));
    if (expected.integrity && found !== expected.integrity) {
      const message = `${expected.what} does not match its checksum: expected ${expected.integrity}, got ${found}`;
      throw new AgentError({ code: "INTEGRITY_MISMATCH", message, hint: expected.hint });
    }
    renameSync(draft, tarballPath(found, place));
    return found;
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export async function* fileBlocks(path: string): AsyncGenerator<Buffer> {
  const file = openSync(path, "r");
  try {
    for (let left = fstatSync(file).size; left > 0; ) {
      const block = Buffer.allocUnsafe(Math.min(left, BLOCK_BYTES));
      const read = readSync(file, block);
      if (read === 0) return;
      left -= read;
      yield block.subarray(0, read);
      await breathe();
    }
  } finally {
    closeSync(file);
  }
}

async function digest(blocks: Blocks, like: string, tap?: Tap): Promise<string> {
  const [algorithm = ""] = like.split("-");
  const sum = createHash(algorithm);
  for await (const block of blocks) {
    sum.update(block);
    await tap?.(block);
  }
  return `${algorithm}-${sum.digest("base64")}`;
}
