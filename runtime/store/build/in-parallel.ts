import { setMaxListeners } from "node:events";
import type { Network } from "../network/network.js";

const LANES = 16;

/** The first failure stops the others, and is thrown once they have stopped writing. */
export async function inParallel<T>(
  items: readonly T[],
  network: Network,
  work: (item: T, network: Network) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const given = network.context.signal;
  const signal = given ? AbortSignal.any([given, failure.signal]) : failure.signal;
  setMaxListeners(0, signal);
  const shared = { ...network, context: { ...network.context, signal } };
  const queue = items.values();
  const lane = async (): Promise<void> => {
    for (const item of queue)
      if (!signal.aborted) await work(item, shared).catch((error: unknown) => failure.abort(error));
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  signal.throwIfAborted();
}
