import type { Context } from "./context.js";
import { AgentError, type ErrorCode } from "./errors.js";

/** Aborts `work` after that many seconds. `who` is such as "The registry", and `code` is for its silence. */
export async function withDeadline<T>(
  { seconds, who, code }: { readonly seconds: number; readonly who: string; readonly code: ErrorCode },
  context: Context,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const late = AbortSignal.timeout(seconds * 1000);
  try {
    return await work({ ...context, signal: AbortSignal.any([late, ...(context.signal ? [context.signal] : [])]) });
  } catch (cause) {
    if (!late.aborted || context.signal?.aborted) throw cause;
    const message = `${who} did not answer in ${seconds} s`;
    throw new AgentError({ code, message, hint: "Check that it is up, and your way to it", cause });
  }
}
