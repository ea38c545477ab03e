import type { Context } from "./context.js";
import { AgentError } from "./errors.js";

/** Aborts `work` after that many seconds. `who` is such as "The registry". */
export async function withDeadline<T>(
  seconds: number,
  who: string,
  context: Context,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const late = AbortSignal.timeout(seconds * 1000);
  try {
    return await work({ ...context, signal: AbortSignal.any([late, ...(context.signal ? [context.signal] : [])]) });
  } catch (cause) {
    if (!late.aborted || context.signal?.aborted) throw cause;
    const message = `${who} did not answer in ${seconds} s`;
    throw new AgentError({ code: "DOWNLOAD_FAILED", message, hint: "Check that it is up, and your way to it", cause });
  }
}
