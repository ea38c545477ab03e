import type { Readable, Writable } from "node:stream";
import { after, encodeFrame, frameDecoder } from "./frames.js";
import { Inlet, Outlet } from "./lanes.js";

/** Each side's first bytes. */
const MARKER = "\0kandev-agent\0";
const MESSAGE_LANE = 0;
/** Below tab, newline and every printable character, so that stray text is never taken for a frame. */
const LAST_LANE = 8;
/** Traffic keeps proxies from closing an idle connection, and makes TCP notice a dead one. */
const PULSE_MS = 30_000;

type Signal =
  | { readonly type: "grant"; readonly lane: number; readonly bytes: number }
  | { readonly type: "end"; readonly lane: number }
  | { readonly type: "pulse" };

type Named<Message, Type> = Extract<Message, { type: Type }>;

/** JSON messages and numbered byte streams, in both directions, over one pair of pipes. */
export class Channel<In extends { type: string }, Out extends { type: string }> {
  /** Resolves when the other side has first been heard. */
  readonly opened: Promise<void>;
  /** Resolves when the other side has gone, or has sent something that is not ours. */
  readonly closed: Promise<void>;
  readonly #output: Writable;
  readonly #inlets = new Map<number, Inlet>();
  readonly #outlets = new Map<number, Outlet>();
  readonly #unread = new Set<In>();
  readonly #readers = new Set<(message: In | undefined) => boolean>();
  #hasSpoken = false;
  #isClosed = false;

  constructor(input: Readable, output: Writable) {
    this.#output = output.on("error", () => {});
    const pulse = setInterval(() => this.#post({ type: "pulse" }), PULSE_MS).unref();
    const decode = this.#decoder();
    this.opened = new Promise((resolve) => {
      const onChunk = (chunk: Buffer): void => {
        resolve();
        try {
          decode(chunk);
        } catch {
          input.destroy();
        }
      };
      input.on("data", after(MARKER, onChunk)).resume();
    });
    this.closed = new Promise<void>((resolve) => {
      for (const event of ["end", "close", "error"]) input.on(event, () => resolve());
    }).then(() => {
      clearInterval(pulse);
      this.#isClosed = true;
      for (const inlet of this.#inlets.values()) inlet.finish();
      for (const reader of this.#readers) reader(undefined);
      this.unthrottle();
    });
  }

  send(message: Out): void {
    this.#post(message);
  }

  /** The oldest unread message of one of these types, or `undefined` once the channel is closed. */
  receive<Type extends In["type"]>(...types: Type[]): Promise<Named<In, Type> | undefined> {
    return new Promise((resolve) => {
      const reader = (message: In | undefined): boolean => {
        if (message && !(types as string[]).includes(message.type)) return false;
        this.#readers.delete(reader);
        resolve(message as Named<In, Type> | undefined);
        return true;
      };
      const waiting = [...this.#unread].find(reader);
      if (waiting) this.#unread.delete(waiting);
      else if (this.#isClosed) resolve(undefined);
      else this.#readers.add(reader);
    });
  }

  /** A lane whose stream has been read to its end is free for another. */
  inlet(lane: number): Inlet {
    if (this.#inlets.get(lane)?.readableEnded) this.#inlets.delete(lane);
    const inlet = this.#inlets.get(lane) ?? new Inlet((bytes) => this.#post({ type: "grant", lane, bytes }));
    this.#inlets.set(lane, inlet);
    if (this.#isClosed) inlet.finish();
    return inlet;
  }

  outlet(lane: number): Outlet {
    const send = (chunk: Buffer): void => this.#write(encodeFrame(lane, chunk));
    const outlet = new Outlet(send, () => this.#post({ type: "end", lane }));
    this.#outlets.set(lane, outlet);
    if (this.#isClosed) this.unthrottle();
    return outlet;
  }

  /** Lets every stream send the rest of its data, whether or not it is being read. */
  unthrottle(): void {
    for (const outlet of this.#outlets.values()) outlet.grant(Number.POSITIVE_INFINITY);
  }

  #post(message: Out | Signal): void {
    this.#write(encodeFrame(MESSAGE_LANE, Buffer.from(JSON.stringify(message))));
  }

  /** One write per turn: ssh leaves Nagle's algorithm on, and so a second small one would wait for the first. */
  #write(bytes: Buffer): void {
    if (this.#isClosed || !this.#output.writable) return;
    this.#output.cork();
    if (!this.#hasSpoken) this.#output.write(MARKER);
    this.#hasSpoken = true;
    this.#output.write(bytes);
    process.nextTick(() => this.#output.uncork());
  }

  #decoder(): (chunk: Buffer) => void {
    const pieces: Buffer[] = [];
    return frameDecoder((lane, piece, last) => {
      if (lane > LAST_LANE) throw new Error("Not a frame");
      if (lane !== MESSAGE_LANE) return this.inlet(lane).receive(piece);
      pieces.push(piece);
      if (last) this.#deliver(JSON.parse(Buffer.concat(pieces.splice(0)).toString()));
    });
  }

  #deliver(message: In): void {
    const signal = message as unknown as Signal;
    if (signal.type === "grant") this.#outlets.get(signal.lane)?.grant(signal.bytes);
    else if (signal.type === "end") this.inlet(signal.lane).finish();
    else if (signal.type !== "pulse" && ![...this.#readers].some((read) => read(message))) this.#unread.add(message);
  }
}
