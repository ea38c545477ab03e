import { type ChildProcess, spawn } from "node:child_process";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { within } from "../../../base/wait.js";
import type { AgentProcess, Exit } from "../executor.js";
import type { LaunchPlan } from "../plan.js";
import { lanes } from "./messages.js";
import type { Route } from "./route.js";
import { Visit } from "./visit.js";

/** As ssh has it. `Exit.failure` tells it from an agent's own 255. */
const LOST_EXIT = 255;
/** For a terminal's client to show the last output and put the terminal back as it was. */
const LAST_OUTPUT_MS = 5000;

export function startRemotely(route: Route, plan: LaunchPlan, context: Context): Promise<AgentProcess> {
  return Visit.begin(route, { type: "launch", plan }, context, async (visit) => {
    // A tree that cannot be sent ends the visit, and is the reason to give.
    const supply = supplyTrees(visit, plan, context);
    const { socket } = await Promise.race([visit.expect("started"), supply]);
    const exited = visit.expect("exited").then(
      ({ exit }): Exit => exit,
      (failure: AgentError): Exit => ({ code: LOST_EXIT, failure }),
    );
    return socket ? onTerminal(visit, route, socket, exited, context) : onPipes(visit, exited);
  });
}

/** Answers the supervisor's requests for as long as it lives. It settles only to fail. */
async function supplyTrees(visit: Visit, plan: LaunchPlan, context: Context): Promise<never> {
  for (;;) {
    const request = await visit.channel.receive("wantTree");
    if (!request) return new Promise(() => {});
    const { sendTree } = await import("./send-tree.js");
    await sendTree(visit, plan, request.digest, context);
  }
}

function onPipes(visit: Visit, exited: Promise<Exit>): AgentProcess {
  const { channel } = visit;
  const stdin = channel.outlet(lanes.stdin);
  return {
    pipes: { stdin, stdout: channel.inlet(lanes.stdout), stderr: channel.inlet(lanes.stderr) },
    exited,
    stop(): Promise<void> {
      // What has been written goes ahead of the order to stop.
      channel.unthrottle();
      stdin.end();
      return visit.leave();
    },
  };
}

/** A terminal's own stream would show secrets and mangle bytes, so it is a second connection that carries neither. */
async function onTerminal(
  visit: Visit,
  route: Route,
  socket: string,
  exit: Promise<Exit>,
  context: Context,
): Promise<AgentProcess> {
  const { isatty } = await import("node:tty");
  const [command, ...args] = route.terminalCommand(socket, isatty(0) && isatty(1));
  const client: ChildProcess = spawn(command, args, { env: context.env, cwd: context.cwd, stdio: "inherit" });
  const ended = new Promise((resolve) => client.on("exit", resolve).on("error", resolve)).then(() => true);
  const abandoned = ended.then(async (): Promise<Exit> => {
    const message = `The terminal's connection to ${visit.target} ended before the agent did`;
    const failure = new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint: "Run the command again" });
    return (await within(LAST_OUTPUT_MS, exit)) ?? { code: LOST_EXIT, failure };
  });
  const exited = Promise.race([exit, abandoned]).then(async (result) => {
    if (!(await within(LAST_OUTPUT_MS, ended))) client.kill();
    return result;
  });
  return {
    exited,
    async stop(): Promise<void> {
      await visit.leave();
      await exited;
    },
  };
}
