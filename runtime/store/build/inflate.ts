import { createGunzip } from "node:zlib";
import { BLOCK_BYTES } from "../tarballs.js";
import { release } from "./release.js";

/** Blocks that wait for the inflater, so that it never waits for the network. */
const WAITING_BLOCKS = 3;

export interface Inflater {
  /** Takes the block, whose memory is then freed. Resolves when there is room for more. */
  write(block: Buffer): Promise<void>;
  /** Resolves when all has been consumed. */
  end(): Promise<void>;
  destroy(): void;
}

/** zlib works on the thread pool, so it inflates the next piece while `consume` has this one. Neither call rejects. */
export function startInflater(
  firstBytes: number,
  consume: (bytes: Buffer) => void,
  fail: (error: unknown) => void,
): Inflater {
  const chunkSize = Math.min(BLOCK_BYTES, Math.max(65_536, firstBytes * 8));
  const gunzip = createGunzip({ chunkSize, highWaterMark: 4 * BLOCK_BYTES } as object);
  const closed = new Promise((resolve) => gunzip.on("close", resolve));
  let consumed = Promise.resolve();
  let previous: ArrayBufferLike | undefined;
  let waiting = 0;
  let wake = (): void => {};
  gunzip.on("error", fail).on("close", () => wake());
  gunzip.on("data", (bytes: Buffer) => {
    // zlib takes up the next piece only once this listener has returned.
    gunzip.pause();
    consumed = consumed.then(() => {
      consume(bytes);
      // zlib fills one buffer after another, and the consumer may hold on to the end of a piece until the next.
      if (previous !== bytes.buffer) release(previous);
      previous = bytes.buffer;
      gunzip.resume();
    });
  });
  return {
    async write(block: Buffer): Promise<void> {
      waiting++;
      gunzip.write(block, (error) => {
        if (!error) release(block.buffer);
        waiting--;
        wake();
      });
      if (waiting <= WAITING_BLOCKS || gunzip.destroyed) return;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    },
    async end(): Promise<void> {
      gunzip.end();
      await closed;
      await consumed;
    },
    destroy: () => gunzip.destroy(),
  };
}
