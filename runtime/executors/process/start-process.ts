import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { capture } from "../../../base/capture.js";
import { type Context, warn } from "../../../base/context.js";
import type { Environment } from "../../../base/directories.js";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { within } from "../../../base/wait.js";
import type { AgentProcess, Cleanup, Exit } from "../executor.js";
import { Descendants } from "./descendants.js";
import { RUN_VARIABLE } from "./process-table.js";

/** How long an agent has to exit after its stdin closes. The slowest that we know takes three seconds. */
const GRACE_MS = 3000;
const CLEANUP_MS = 20_000;

export interface ProcessRequest {
  readonly argv: readonly [string, ...string[]];
  readonly env: Environment;
  readonly cwd?: string;
  readonly terminal: boolean;
  readonly runId: string;
  /** Run when the process has to be forced, or ends by a signal. */
  readonly cleanup?: Cleanup;
  /** In place of `GRACE_MS`, for a transport whose far end waits that long itself. */
  readonly graceMs?: number;
  /** The process is a wrapper that takes the agent down at once on SIGTERM, so it gets only the last SIGKILL. */
  readonly shielded?: boolean;
  /** How many more pipes to open, from descriptor 3 on. They are in `child.stdio`. */
  readonly extraPipes?: number;
}

type Host = Pick<Context, "os" | "onProgress">;

/** Starts an agent, or the engine's client that stands for it. */
export async function startProcess(
  request: ProcessRequest,
  context: Host,
): Promise<AgentProcess & { readonly child: ChildProcess }> {
  const { argv, env, cwd, terminal, runId, extraPipes = 0 } = request;
  const [command, ...args] = argv;
  // A session of its own keeps the terminal's Ctrl-C from it, so that we can stop it in order.
  const detached = !terminal && context.os !== "win32";
  const stdio = [...Array(3).fill(terminal ? "inherit" : "pipe"), ...Array(extraPipes).fill("pipe")];
  let child: ChildProcess;
  try {
    child = spawn(command, args, { env: { ...env, [RUN_VARIABLE]: runId }, cwd, detached, stdio, windowsHide: true });
    if (child.pid === undefined) await once(child, "spawn");
  } catch (cause) {
    throw cannotStart(command, cause);
  }
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (code, signal) =>
      resolve(signal ? { code: 128 + constants.signals[signal], signal } : { code: code ?? 1 }),
    );
  });
  const { stdin, stdout, stderr } = child;
  stdin?.on("error", () => {});
  const descendants = new Descendants(runId, context.os, detached ? child.pid : undefined);

  const stop = async (): Promise<void> => {
    if (child.exitCode === null && child.signalCode === null) descendants.find();
    if (stdin) stdin.end();
    else if (!request.shielded) child.kill();
    const exit = await within(!stdin && request.shielded ? 0 : (request.graceMs ?? GRACE_MS), exited);
    if (context.os === "win32" && !exit)
      await capture(["taskkill", "/T", "/F", "/PID", `${child.pid}`], { env, timeoutMs: CLEANUP_MS });
    await descendants.end(request.shielded ? child.pid : undefined);
    child.kill("SIGKILL");
    if (request.cleanup && (!exit || exit.signal)) await runCleanup(request.cleanup, context);
  };
  let stopping: Promise<void> | undefined;
  const pipes = stdin && stdout && stderr ? { stdin, stdout, stderr } : undefined;
  return { child, pid: detached ? child.pid : undefined, pipes, exited, stop: () => (stopping ??= stop()) };
}

export async function runCleanup({ argv, env }: Cleanup, context: Host): Promise<void> {
  const { timedOut } = await capture(argv, { env, timeoutMs: CLEANUP_MS });
  if (timedOut) warn(context, `\`${argv.join(" ")}\` timed out, so the agent may still be running there`);
}

function cannotStart(command: string, cause: unknown): AgentError {
  // For a file that is there, ENOENT means that its loader or interpreter is not.
  const incompatible = hasCode(cause, "ENOEXEC") || (hasCode(cause, "ENOENT") && existsSync(command));
  return new AgentError({
    code: incompatible ? "INCOMPATIBLE_SYSTEM" : "AGENT_EXITED",
    message: `Cannot start ${command}: ${incompatible ? "this system lacks its loader or interpreter" : messageOf(cause)}`,
    hint: incompatible ? "Run it in a container with `--executor docker`" : "Run `kandev agent doctor`",
    details: { phase: "start" },
    cause,
  });
}
