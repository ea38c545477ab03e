import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { executablesNamed, pathFolders } from "../../../agents/discovery/search.js";
import { type Context, warn } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { shippedFile } from "../../../base/package-root.js";
import { within } from "../../../base/wait.js";
import { NODE_MISSING_EXIT, NODE_TOO_OLD_EXIT, OLDEST_NODE, withLength } from "./bootstrap.js";
import { Channel } from "./channel.js";
import type { LauncherChannel } from "./messages.js";

/** After this long, what the client says may be a request to the user, such as to confirm a login in a browser. */
const QUIET_MS = 5000;
const ANSWER_MS = 180_000;
const CLIENT_EXIT_MS = 2000;
const STDERR_KEPT = 2000;

/** A client, such as ssh, whose command starts the bootstrap. */
export interface Client {
  readonly argv: readonly [string, ...string[]];
  /** For messages, such as "the host `build`". */
  readonly target: string;
  /** What to try when the client fails, and when the target has no Node. */
  readonly hints: { readonly client: string; readonly node: string };
}

/** One run of a client, with a supervisor at its far end. */
export class Connection {
  readonly channel: LauncherChannel;
  readonly client: Client;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;
  readonly #context: Context;
  #stderr = "";
  #spawnError?: Error;

  constructor(client: Client, context: Context) {
    context.signal?.throwIfAborted();
    const supervisor = readFileSync(shippedFile("dist", "remote", "supervisor.cjs"));
    const [command = "", ...args] = deafToInterrupts(client.argv, context);
    const child = spawn(command, args, { env: context.env, cwd: context.cwd, windowsHide: true });
    this.client = client;
    this.#child = child;
    this.#context = context;
    this.#ended = new Promise((resolve) => {
      child.on("exit", resolve).on("error", (error) => {
        this.#spawnError = error;
        resolve(error);
      });
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    child.stdin.write(withLength(supervisor));
    this.channel = new Channel(child.stdout, child.stdin);
  }

  /** Waits for the supervisor's first sign of life. */
  async open(): Promise<this> {
    const { opened, closed } = this.channel;
    const answer = Promise.race([opened.then(() => "open"), closed.then(() => "closed")]);
    const { signal } = this.#context;
    const giveUp = (): void => void this.#child.kill();
    signal?.addEventListener("abort", giveUp);
    let state = await within(QUIET_MS, answer);
    if (!state && this.#stderr.trim()) warn(this.#context, this.#stderr.trim());
    state ??= await within(ANSWER_MS - QUIET_MS, answer);
    signal?.removeEventListener("abort", giveUp);
    if (state === "open") return this;
    if (!state) giveUp();
    await this.close();
    signal?.throwIfAborted();
    if (state) throw this.#refusal();
    throw this.#error(`There was no answer from ${this.client.target} in ${ANSWER_MS / 1000} s`);
  }

  /** The error for a supervisor that went away unasked. */
  async loss(cause?: string): Promise<AgentError> {
    await this.close();
    return this.#error(`The connection to ${this.client.target} was lost`, cause);
  }

  async close(): Promise<void> {
    const { stdin, stdout, stderr } = this.#child;
    stdin.end();
    if (
      (await within(
        CLIENT_EXIT_MS,
        this.#ended.then(() => true),
      )) === undefined
    )
      this.#child.kill("SIGKILL");
    await this.#ended;
    // A master connection that ssh has put in the background holds the pipes open.
    await new Promise(setImmediate);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }

  #refusal(): AgentError {
    const { target, hints } = this.client;
    const status = this.#child.exitCode;
    if (status !== NODE_MISSING_EXIT && status !== NODE_TOO_OLD_EXIT) return this.#error(`Cannot reach ${target}`);
    const message = `There is no Node ${OLDEST_NODE} or newer on ${target}`;
    const code = status === NODE_TOO_OLD_EXIT ? "NODE_TOO_OLD" : "EXECUTOR_UNAVAILABLE";
    return new AgentError({ code, message, hint: hints.node });
  }

  #error(what: string, cause?: string): AgentError {
    const { exitCode, signalCode } = this.#child;
    const said = this.#spawnError?.message ?? this.#stderr.trim();
    const message = `${what}: ${cause ?? (said || `\`${this.client.argv[0]}\` ended with ${signalCode ?? exitCode}`)}`;
    const details = { phase: "transport", exitCode };
    return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint: this.client.hints.client, details });
  }
}

/** A client shares our terminal, on which it may ask for a password. Ctrl-C there is for the launcher to act on. */
function deafToInterrupts([command, ...args]: Client["argv"], context: Context): string[] {
  const [path] = executablesNamed(command, pathFolders(context), context);
  if (!path) throw clientMissing(command);
  return context.os === "win32" ? [path, ...args] : ["/bin/sh", "-c", 'trap "" INT; exec "$0" "$@"', path, ...args];
}

export function clientMissing(command: string): AgentError {
  const hint = `Install \`${command}\`, or choose another \`--executor\``;
  return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message: `\`${command}\` is not on PATH`, hint });
}
