import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { entryPath, unsafe } from "./entry-path.js";
import { type Inflater, startInflater } from "./inflate.js";
import type { Writer } from "./writer.js";

const REGULAR = new Set(["File", "OldFile", "ContiguousFile"]);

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
  #inflater?: Inflater;
  #started = false;
  #failure: unknown;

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
    if (!this.#started && block[0] === 0x1f) {
      this.#inflater = startInflater(
        block.length,
        (bytes) => this.#parse(bytes),
        (error) => this.#fail(error),
      );
    }
    this.#started = true;
    if (!this.#failure) await (this.#inflater?.write(block) ?? this.#parse(block));
  }

  async end(): Promise<void> {
    if (!this.#failure) await this.#inflater?.end();
    this.#attempt(() => this.#parser.end());
    if (this.#failure) throw explainUnpackError(this.#failure, this.writer.what);
  }

  /** After it, nothing more is written. */
  destroy(): void {
    this.#fail("stopped");
  }

  #parse(bytes: Buffer): void {
    this.#attempt(() => this.#parser.write(bytes));
  }

  #attempt(step: () => void): void {
    try {
      if (!this.#failure) step();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#inflater?.destroy();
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
