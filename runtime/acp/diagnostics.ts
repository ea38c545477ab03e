import { PassThrough, type Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { redact } from "../../base/redact.js";
import { splitLines } from "./lines.js";

const LONGEST_LINE = 2 ** 20;
const MOST_UNREAD = 2 ** 20;
const TAIL_CHARACTERS = 2000;

/** The agent's stderr and stray output, with secrets masked. Nobody has to read it: what is not read is dropped. */
export class Diagnostics {
  readonly stream = new PassThrough();
  readonly #secrets: string[];
  #tail = "";

  constructor(secrets: readonly string[]) {
    this.#secrets = [...secrets];
  }

  /** For secrets that reach the agent in a message. */
  mask(secrets: readonly string[]): void {
    this.#secrets.push(...secrets);
  }

  follow(stderr: Readable): void {
    // Whole lines, so that no secret is split between two pieces.
    const lines = splitLines(LONGEST_LINE, (line) => this.write(line));
    stderr
      .on("data", lines.push)
      .on("end", lines.flush)
      .on("close", lines.flush)
      .on("error", () => {});
  }

  write(line: Buffer): void {
    const text = this.redact(line.toString());
    this.#tail = (this.#tail + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
    if (this.stream.writable && this.stream.writableLength < MOST_UNREAD) this.stream.write(text);
  }

  redact(text: string): string {
    return redact(text, this.#secrets);
  }

  /** The last lines, without terminal escapes. */
  get tail(): string {
    return stripVTControlCharacters(this.#tail)
      .replace(/(?![\n\t])\p{Cc}/gu, "")
      .trim();
  }
}
