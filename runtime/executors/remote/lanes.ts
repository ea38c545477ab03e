import { Readable, Writable } from "node:stream";

/** How far a sender may be ahead of its reader. Without it, one stalled stream would hold up a request to stop. */
const WINDOW_BYTES = 4 * 2 ** 20;

/** The sending end of one stream on a shared connection. */
export class Outlet extends Writable {
  #credit = WINDOW_BYTES;
  #resume?: () => void;
  readonly #send: (chunk: Buffer) => void;

  constructor(send: (chunk: Buffer) => void, end: () => void) {
    super({ final: (done) => done(void end()) });
    this.#send = send;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#send(chunk);
    this.#resume = done;
    this.grant(-chunk.length);
  }

  grant(bytes: number): void {
    this.#credit += bytes;
    if (this.#credit <= 0) return;
    const resume = this.#resume;
    this.#resume = undefined;
    resume?.();
  }
}

/** The receiving end. It grants the sender more as its own reader keeps up. */
export class Inlet extends Readable {
  #owed = 0;
  #finished = false;
  readonly #grant: (bytes: number) => void;

  constructor(grant: (bytes: number) => void) {
    super();
    this.#grant = grant;
    this.once("close", () => this._read());
  }

  receive(piece: Buffer): void {
    this.#owed += piece.length;
    if (this.destroyed || this.#finished || this.push(piece)) this._read();
  }

  finish(): void {
    this.#finished = true;
    this.push(null);
  }

  override _read(): void {
    if (this.#owed < WINDOW_BYTES / 4) return;
    this.#grant(this.#owed);
    this.#owed = 0;
  }
}
