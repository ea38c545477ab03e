import type { CallOptions, Context } from "../base/context.js";
import { explainDiskError } from "../base/errors.js";
import { readRuns } from "../runtime/running/records.js";

/** Runs one operation of the library with the call's own signal and listener. */
export type Call = <T>(options: CallOptions, operation: (context: Context) => T | Promise<T>) => Promise<T>;

export function callsIn(host: Context): Call {
  return async ({ signal, onProgress = host.onProgress, offline }, operation) => {
    const context = { ...host, signal, onProgress, offline };
    try {
      signal?.throwIfAborted();
      await reapAbandoned(context);
      return await operation(context);
    } catch (error) {
      throw signal?.aborted ? signal.reason : explainDiskError(error);
    }
  };
}

async function reapAbandoned(context: Context): Promise<void> {
  const { abandoned } = readRuns(context);
  if (abandoned.length === 0) return;
  const { reap } = await import("../runtime/running/reap.js");
  await Promise.all(abandoned.map((record) => reap(record, context)));
}
