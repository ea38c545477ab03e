import { once } from "node:events";
import { createGunzip, type Gunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { BLOCK_BYTES } from "../tarballs.js";
import { entryPath, unsafe } from "./entry-path.js";
import type { Writer } from "./writer.js";

const REGULAR = new Set(["File", "OldFile", "ContiguousFile"]);
/** How far the inflater may run ahead of the disk. */
const AHEAD_BYTES = 4 * BLOCK_BYTES;

export interface Link {
  readonly path: string;
  readonly target: string;
  readonly hard: boolean;
}

export interface Layout {
  /** Where in the tree a file goes, if anywhere. */
  place(path: string): string | undefined;
  link(link: Link): void;
}

/** Unpacks a tar archive, gzipped or not, as it arrives. A fault is held until `end`, so that a checksum speaks first. */
export class Untar {
  readonly #parser: Parser;
  #gunzip?: Gunzip;
  #drained?: Promise<void>;
  #started = false;
  #failure: unknown;
  readonly #failed = new AbortController();

  constructor(
    readonly writer: Writer,
    layout: Layout,
  ) {
    const onReadEntry = (entry: ReadEntry): void => {
      const path = entryPath(entry.path, writer.what);
      if (entry.linkpath) layout.link({ path, target: entry.linkpath, hard: entry.type === "Link" });
      const placed = REGULAR.has(entry.type) && path !== "" ? layout.place(path) : undefined;
      if (!placed) return void entry.resume();
      writer.begin(placed, entry.size, ((entry.mode ?? 0) & 0o111) !== 0);
      entry.on("data", (bytes) => writer.write(bytes));
    };
    this.#parser = new Parser({ zstd: false, brotli: false, onReadEntry });
    this.#parser.on("error", (error) => this.#fail(error));
    // As npm does, we pass over the odd headers that old packers left.
    this.#parser.on("warn", (code, message) => code === "TAR_ENTRY_INVALID" || this.#fail(new Error(message)));
  }

  async write(block: Buffer): Promise<void> {
    if (!this.#started && block[0] === 0x1f) this.#inflate(block.length);
    this.#started = true;
    if (this.#failed.signal.aborted) return;
    if (!this.#gunzip) return this.#parse(block);
    if (!this.#gunzip.write(block)) await once(this.#gunzip, "drain", this.#failed).catch(() => {});
  }

  async end(): Promise<void> {
    if (!this.#failed.signal.aborted) this.#gunzip?.end();
    await this.#drained;
    this.#parse();
    if (this.#failed.signal.aborted) throw explainUnpackError(this.#failure, this.writer.what);
  }

  /** After it, nothing more is written. */
  destroy(): void {
    this.#fail(new Error("Stopped"));
  }

  /** zlib works on the thread pool, so it inflates the next block while we hash and write this one. */
  #inflate(firstBytes: number): void {
    const chunkSize = Math.min(2 * BLOCK_BYTES, Math.max(65_536, firstBytes * 8));
    const gunzip = createGunzip({ chunkSize, highWaterMark: AHEAD_BYTES } as object);
    this.#gunzip = gunzip;
    this.#drained = new Promise((resolve) => gunzip.on("close", resolve));
    gunzip.on("error", (error) => this.#fail(error));
    gunzip.on("data", (bytes: Buffer) => {
      // zlib asks for its next turn only once this listener has returned.
      gunzip.pause();
      queueMicrotask(() => {
        this.#parse(bytes);
        gunzip.resume();
      });
    });
  }

  #parse(bytes?: Buffer): void {
    try {
      if (this.#failed.signal.aborted) return;
      if (bytes) this.#parser.write(bytes);
      else this.#parser.end();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (this.#failed.signal.aborted) return;
    this.#failure = error;
    this.#failed.abort();
    this.#gunzip?.destroy();
    this.writer.abandon();
  }
}

/** Faults of the disk pass as they are; all others are the archive's. */
export function explainUnpackError(error: unknown, what: string): unknown {
  if (hasCode(error, "EEXIST", "ENOTDIR", "EISDIR", "ELOOP", "ENAMETOOLONG")) {
    return unsafe(what, "has entries that clash, or a name that is too long");
  }
  if (error instanceof AgentError || (error as NodeJS.ErrnoException).syscall) return error;
  const message = `The archive of ${what} cannot be unpacked: ${messageOf(error)}`;
  return new AgentError({
    code: "INSTALL_FAILED",
    message,
    hint: "Use another version, and tell its publisher",
    cause: error,
  });
}
