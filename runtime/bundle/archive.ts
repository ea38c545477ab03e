import { fstatSync, readSync, writeFileSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { Header } from "tar";
import { AgentError } from "../../base/errors.js";
import { BLOCK_BYTES, type Blocks } from "../store/tarballs.js";

/* A bundle is a tar file of plain files. It is not compressed, as its tarballs are, so any entry can be read in place. */

const RECORD = 512;
const MOST_ENTRIES = 50_000;

export interface Extent {
  readonly start: number;
  readonly size: number;
}

export function invalidBundle(path: string, problem: string): AgentError {
  return new AgentError({
    code: "INVALID_BUNDLE",
    message: `${path} is not a whole bundle: ${problem}`,
    hint: "Copy it again, uncompressed, or make it anew with `kandev agent bundle export`",
  });
}

export function tooLarge(path: string, problem: string): AgentError {
  return new AgentError({ code: "LIMIT_EXCEEDED", message: `${path} ${problem}`, hint: "Export fewer agents at once" });
}

export async function appendEntry(file: number, path: string, size: number, blocks: Blocks): Promise<void> {
  const header = Buffer.alloc(RECORD);
  new Header({ path, size, type: "File", mode: 0o644, mtime: new Date(0) }).encode(header);
  writeFileSync(file, header);
  for await (const block of blocks) writeFileSync(file, block);
  writeFileSync(file, Buffer.alloc(padding(size)));
}

export function endArchive(file: number): void {
  writeFileSync(file, Buffer.alloc(2 * RECORD));
}

/** Where each entry lies, by name. It reads headers only. */
export function indexEntries(file: number, path: string): Map<string, Extent> {
  const entries = new Map<string, Extent>();
  const length = fstatSync(file).size;
  for (let at = 0; ; ) {
    if (at + 2 * RECORD > length) throw invalidBundle(path, "it is cut short");
    const { nullBlock, cksumValid, type, path: name = "", size = 0 } = headerAt(file, at, path);
    if (nullBlock) return entries;
    if (!cksumValid || type !== "File" || !(size >= 0)) throw invalidBundle(path, `there is no file at byte ${at}`);
    if (entries.has(name)) throw invalidBundle(path, `the name at byte ${at} is there twice`);
    if (entries.size === MOST_ENTRIES) throw tooLarge(path, `has more than ${MOST_ENTRIES} entries`);
    entries.set(name, { start: at + RECORD, size });
    at += RECORD + size + padding(size);
  }
}

export function readExtent(file: number, { start, size }: Extent): Buffer {
  const bytes = Buffer.alloc(size);
  readSync(file, bytes, 0, size, start);
  return bytes;
}

export async function* extentBlocks(
  file: number,
  { start, size }: Extent,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  for (let done = 0; done < size; done += BLOCK_BYTES) {
    signal?.throwIfAborted();
    yield readExtent(file, { start: start + done, size: Math.min(BLOCK_BYTES, size - done) });
    await breathe();
  }
}

function headerAt(file: number, start: number, path: string): Header {
  const bytes = readExtent(file, { start, size: RECORD });
  try {
    return new Header(bytes);
  } catch {
    throw invalidBundle(path, `there is no file at byte ${start}`);
  }
}

function padding(size: number): number {
  return (RECORD - (size % RECORD)) % RECORD;
}
