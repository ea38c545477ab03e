import { MessageChannel } from "node:worker_threads";

/** Above the size of any pool that Node cuts small buffers from. */
const SMALLEST_BYTES = 128 * 1024;

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees a large buffer now, by sending it to a closed port; every view of it becomes empty. Left to the collector,
 * the gigabyte that passes through an install costs dozens of full collections, a sixth of its time.
 */
export function release(memory: ArrayBufferLike | undefined): void {
  if (memory instanceof ArrayBuffer && memory.byteLength >= SMALLEST_BYTES) nowhere.postMessage(null, [memory]);
}
