import type { Readable } from "node:stream";
import { type Context, warn } from "../../base/context.js";
import { AgentError, explainDiskError, messageOf } from "../../base/errors.js";
import { valueAt } from "../../base/key-path.js";
import { within } from "../../base/wait.js";
import { Diagnostics } from "../acp/diagnostics.js";
import type { Message } from "../acp/messages.js";
import { LONGEST_MESSAGE, Relay } from "../acp/relay.js";
import type { Exit } from "../executors/executor.js";
import { attendRun } from "../running/records.js";
import { exitedEarly, timedOut } from "./failure.js";
import { advisoriesIn, escapedPin } from "./notices.js";
import type { PlannedLaunch } from "./plan-launch.js";
import { type Attempt, startAttempt } from "./start.js";
import { wayBack } from "./way-back.js";

const HANDSHAKE_SECONDS = 60;
const LONGEST_TIMER_SECONDS = 2_000_000;
/** A failure this soon after the start may come from a damaged file that is loaded late. */
const EARLY_MS = 10_000;
const LAST_OUTPUT_MS = 1000;

export interface AgentExit {
  /** 128 plus the signal's number, if a signal ended it. */
  readonly code: number;
  readonly signal?: string;
  /** Why the launch failed, if it ended before its handshake or we had to end it. */
  readonly error?: AgentError;
}

/** Watches one launch from its start until nothing of it is left, and starts it again after a repair, once. */
export class Supervisor {
  readonly relay: Relay;
  readonly diagnostics: Diagnostics;
  /** The agent's own end, with all of its output read. */
  readonly ended: Promise<AgentExit>;
  /** `ended`, and nothing of ours is at work any more. */
  readonly exited: Promise<AgentExit>;
  readonly #context: Context;
  readonly #warned = new Set<string>();
  #attempt: Attempt;
  #state: "starting" | "answered" = "starting";
  #stopping = false;
  #failure: AgentError | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #priming: Promise<void> | undefined;

  constructor(attempt: Attempt, context: Context) {
    this.#attempt = attempt;
    this.#context = context;
    const { request, target, account } = attempt.planned;
    this.diagnostics = new Diagnostics(account.secrets);
    this.relay = new Relay({
      refusesClientTools: target.kind !== "host" && !request.options.clientTools,
      wayBack: wayBack(() => this.planned, context),
      diagnostics: this.diagnostics,
      onInitialize: () => this.#setDeadline(),
      onInitialized: (reply) => this.#initialized(reply),
      onMessage: (message) => this.#warn(advisoriesIn(request.descriptor, message)),
      // A client may send `initialize` and close at once, and still expects the answer.
      onClientEnd: () => this.relay.awaitsInitialize || this.stop(),
      onOverflow: () => this.stop(tooLong()),
    });
    this.ended = this.#supervise();
    this.exited = this.ended.finally(() => this.#priming);
  }

  get planned(): PlannedLaunch {
    return this.#attempt.planned;
  }

  get timeoutSeconds(): number {
    return Math.min(this.planned.request.options.timeout ?? HANDSHAKE_SECONDS, LONGEST_TIMER_SECONDS);
  }

  stop(failure?: AgentError): void {
    this.#failure ??= failure;
    this.#stopping = true;
    this.relay.detach();
    // A failure to stop is reported by `finish`, which waits for the same thing.
    this.#attempt.process.stop().catch(() => {});
  }

  async #supervise(): Promise<AgentExit> {
    const { signal } = this.#context;
    const abort = (): void => this.stop();
    signal?.addEventListener("abort", abort);
    let exit: Exit = { code: 1 };
    try {
      const startedAt = Date.now();
      exit = await this.#watch();
      const early = this.#state === "starting" || Date.now() - startedAt < EARLY_MS;
      const healed = exit.code !== 0 && early && !this.#stopping && (await this.#heal(exit));
      if (healed && this.relay.canReplay && !this.#stopping) {
        this.#attempt = await startAttempt(this.planned.request, this.#context);
        exit = await this.#watch();
      }
    } catch (error) {
      if (!signal?.aborted) this.#failure ??= asAgentError(explainDiskError(error));
    }
    clearTimeout(this.#deadline);
    signal?.removeEventListener("abort", abort);
    this.relay.stdout.end();
    this.diagnostics.stream.end();
    const error = this.#failure ?? exit.failure ?? this.#earlyExit(exit);
    return {
      code: error && exit.code === 0 ? 1 : exit.code,
      ...(exit.signal && { signal: exit.signal }),
      ...(error && { error }),
    };
  }

  async #watch(): Promise<Exit> {
    const { process, planned, finish } = this.#attempt;
    const { pipes } = process;
    if (pipes) {
      this.relay.attach(pipes);
      this.diagnostics.follow(pipes.stderr);
    }
    if (this.relay.awaitsInitialize) this.#setDeadline();
    if (this.#stopping || this.#context.signal?.aborted) this.stop();
    const leave = attendRun(planned.plan.id, () => this.stop(), this.#context);
    const exit = await process.exited;
    leave();
    clearTimeout(this.#deadline);
    this.relay.detach();
    await finish();
    const outputs = pipes ? [pipes.stdout, pipes.stderr] : [];
    await within(LAST_OUTPUT_MS, Promise.all(outputs.map(closed)));
    for (const stream of Object.values(pipes ?? {})) stream.destroy();
    return exit;
  }

  async #heal(exit: Exit): Promise<boolean> {
    const { trees, plan } = this.planned;
    if (trees.length === 0 || exit.failure || (plan.terminal && exit.signal === "SIGINT")) return false;
    const { healTree } = await import("./heal.js");
    const healed = await Promise.all(trees.map((tree) => healTree(tree, this.#context)));
    return healed.includes(true) || exit.damaged === true;
  }

  #earlyExit(exit: Exit): AgentError | undefined {
    const { awaitsInitialize } = this.relay;
    const failed = awaitsInitialize || (exit.code !== 0 && this.#state === "starting");
    if (!failed || this.#stopping || this.planned.plan.terminal) return undefined;
    return exitedEarly(
      this.planned.request.descriptor,
      awaitsInitialize ? "initialize" : "start",
      exit,
      this.diagnostics.tail,
    );
  }

  #setDeadline(): void {
    clearTimeout(this.#deadline);
    const expire = (): void =>
      this.stop(timedOut(this.planned.request.descriptor, "initialize", this.timeoutSeconds, this.diagnostics.tail));
    this.#deadline = setTimeout(expire, this.timeoutSeconds * 1000).unref();
  }

  #initialized(reply: Message): void {
    clearTimeout(this.#deadline);
    this.#state = "answered";
    const { planned } = this;
    const { unprimed, request, tree } = planned;
    this.#warn([escapedPin(request.descriptor, tree, valueAt(reply, ["result", "agentInfo", "version"])) ?? []].flat());
    // Only now, so that the first launch does not wait for it and a broken agent is not started twice.
    if (unprimed && "result" in reply)
      this.#priming ??= import("./prime.js")
        .then(({ primeCache }) => primeCache(planned, unprimed, this.#context))
        .catch(() => {});
    if (this.relay.stdin.writableFinished) this.stop();
  }

  #warn(messages: readonly string[]): void {
    for (const message of messages.filter((text) => !this.#warned.has(text))) {
      this.#warned.add(message);
      warn(this.#context, this.diagnostics.redact(message));
    }
  }
}

function closed(stream: Readable): Promise<unknown> {
  return new Promise((resolve) => (stream.closed ? resolve(undefined) : stream.once("close", resolve)));
}

function tooLong(): AgentError {
  const message = `A message is longer than ${LONGEST_MESSAGE / 2 ** 20} MiB`;
  return new AgentError({
    code: "LIMIT_EXCEEDED",
    message,
    hint: "Pass large data by file, and end each message with a newline",
  });
}

function asAgentError(error: unknown): AgentError {
  if (error instanceof AgentError) return error;
  return new AgentError({
    code: "AGENT_EXITED",
    message: messageOf(error),
    hint: "Run `kandev agent doctor`",
    cause: error,
  });
}
