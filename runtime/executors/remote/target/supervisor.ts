// The entry of dist/remote/supervisor.cjs, which runs on the target. The bootstrap calls `supervise`.
import type { Readable, Writable } from "node:stream";
import { type Context, readContext } from "../../../../base/context.js";
import { AgentError, explainDiskError, messageOf } from "../../../../base/errors.js";
import { Channel } from "../channel.js";
import type { SupervisorChannel } from "../messages.js";
import { launch } from "./launch.js";
import { annexOf, type Post } from "./post.js";
import { runCommand } from "./run-command.js";

export async function supervise(input: Readable, output: Writable, source: Buffer): Promise<void> {
  const channel: SupervisorChannel = new Channel(input, output);
  const dismissed = new Promise<string | undefined>((resolve) => {
    channel.receive("stop").then(() => resolve(undefined));
    for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  // On a terminal these keys are meant for the agent, which gets them too.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});

  try {
    await obey({ channel, dismissed, source, annex: annexOf(channel) }, readContext({ cwd: "/" }));
  } catch (error) {
    channel.send({ type: "failed", failure: asAgentError(error).toJSON() });
  }
  channel.send({ type: "done" });
  output.end(() => process.exit(0));
}

async function obey(post: Post, context: Context): Promise<void> {
  const order = await post.channel.receive("inspect", "launch", "run");
  if (order?.type === "launch") await launch(order.plan, post, context);
  else if (order?.type === "run") await runCommand(order.command, post, context);
  else if (order)
    post.channel.send({ type: "survey", survey: await (await post.annex()).survey(order.question, context) });
}

function asAgentError(error: unknown): AgentError {
  // The annex has a class of its own, so `instanceof` would not do.
  const explained = explainDiskError(error);
  if ((explained as Error).name === "AgentError") return explained as AgentError;
  return new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: messageOf(error),
    hint: "Check the target, and try again",
  });
}
