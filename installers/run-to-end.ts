import type { Readable } from "node:stream";
import type { Context } from "../base/context.js";
import { within } from "../base/wait.js";
import type { Exit } from "../runtime/executors/executor.js";
import { type ProcessRequest, startProcess } from "../runtime/executors/process/start-process.js";
import { attendRun, noteLeader, type RunRecord } from "../runtime/running/records.js";

const LAST_OUTPUT_MS = 1000;

interface Errand extends Pick<ProcessRequest, "argv" | "env" | "cwd" | "runId"> {
  readonly seconds: number;
  /** Called with stdout, and with stderr. */
  readonly follow: (output: Readable) => void;
  /** If it has one, `stop` ends the command. */
  readonly record?: RunRecord;
}

/** Runs an installer with no input, and ends all that it started. `undefined` means that its time ran out. */
export async function runToEnd(
  { seconds, follow, record, ...request }: Errand,
  context: Context,
): Promise<Exit | undefined> {
  const { signal } = context;
  signal?.throwIfAborted();
  const running = await startProcess({ ...request, terminal: false, graceMs: 0 }, context);
  if (record) noteLeader(record, running.pid, context);
  const closed = new Promise((resolve) => running.child.once("close", resolve));
  const outputs = running.pipes ? [running.pipes.stdout, running.pipes.stderr] : [];
  running.pipes?.stdin.end();
  for (const output of outputs) follow(output);

  const stop = (): void => void running.stop().catch(() => {});
  const leave = record && attendRun(record.id, stop, context);
  signal?.addEventListener("abort", stop);
  const exit = await within(seconds * 1000, running.exited);
  signal?.removeEventListener("abort", stop);
  leave?.();
  await running.stop();
  await within(LAST_OUTPUT_MS, closed);
  for (const output of outputs) output.destroy();
  signal?.throwIfAborted();
  return exit;
}
