import type { Readable } from "node:stream";
import type { Context } from "../../../../base/context.js";
import { AgentError } from "../../../../base/errors.js";
import { within } from "../../../../base/wait.js";
import type { Exit } from "../../executor.js";
import { startProcess } from "../../process/start-process.js";
import { type Command, lanes } from "../messages.js";
import type { Post } from "./post.js";

/** The pipes end once all that held them have been ended; this is for a process that was not found. */
const DRAIN_MS = 1000;

/** Adds what more is known about an exit. */
export type Review = (exit: Exit) => Promise<Exit>;

/** Runs the agent until it exits or we are dismissed, and ends all its descendants. */
export async function runCommand(command: Command, post: Post, context: Context, review?: Review): Promise<void> {
  const { channel, dismissed } = post;
  const { pipes, exited, stop } = await startProcess(command, context);
  const forward = (source: Readable, lane: number): Promise<unknown> =>
    new Promise((resolve) => source.pipe(channel.outlet(lane)).on("finish", resolve));
  const drained = Promise.all(pipes ? [forward(pipes.stdout, lanes.stdout), forward(pipes.stderr, lanes.stderr)] : []);
  if (pipes) channel.inlet(lanes.stdin).pipe(pipes.stdin);
  channel.send({ type: "started" });

  const cause = await Promise.race([exited, dismissed]);
  await stop();
  channel.unthrottle();
  await within(DRAIN_MS, drained);
  // An agent that was cut short may well exit with 0, and nobody should take that for success.
  if (typeof cause === "string") throw endedBy(cause);
  // After the last output, so that whoever hears of the exit has it all.
  channel.send({ type: "exited", exit: cause && review ? await review(cause) : await exited });
}

function endedBy(signal: string): AgentError {
  const hint = "The machine may be shutting down, or the pod was deleted or evicted. Run the command again";
  return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message: `The launch was ended by ${signal}`, hint });
}
