import type { IncomingMessage } from "node:http";
import { BLOCK_BYTES } from "../tarballs.js";
import { TransferError } from "./failures.js";

/** On a slow line, progress should not wait for a whole block. */
const FLUSH_MS = 100;

export function silence(milliseconds: number): TransferError {
  return new TransferError(`it was silent for ${milliseconds / 1000} s`);
}

/** A response in large blocks: TLS yields 16 KiB at a time, and every later step costs by the call. */
export async function* bodyBlocks(response: IncomingMessage, timeout: number): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = [];
  let size = 0;
  let closed = response.closed;
  let wake = (): void => {};
  response.on("error", () => {});
  response.on("close", () => {
    closed = true;
    wake();
  });
  response.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= BLOCK_BYTES) wake();
    if (size >= 2 * BLOCK_BYTES) response.pause();
  });
  for (let silent = 0; size > 0 || !closed; ) {
    if (size < BLOCK_BYTES && !closed) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, FLUSH_MS);
        wake = () => resolve(clearTimeout(timer));
      });
    }
    // Counting waits, not time, keeps a process that was paused from blaming the server.
    silent = size === 0 ? silent + FLUSH_MS : 0;
    if (timeout && silent > timeout) throw silence(timeout);
    if (size === 0) continue;
    const block = Buffer.concat(chunks, size);
    [chunks, size] = [[], 0];
    response.resume();
    yield block;
  }
  if (!response.readableEnded) throw new TransferError("the download was cut short", { retryIn: 0 });
}

/** The whole body, or `undefined` as soon as it passes `limit` bytes. */
export async function collect(body: AsyncIterable<Buffer>, limit: number): Promise<Buffer | undefined> {
  const blocks: Buffer[] = [];
  let size = 0;
  for await (const block of body) {
    size += block.length;
    if (size > limit) return undefined;
    blocks.push(block);
  }
  return Buffer.concat(blocks);
}
