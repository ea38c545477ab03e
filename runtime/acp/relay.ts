import { PassThrough, Writable } from "node:stream";
import type { AgentProcess } from "../executors/executor.js";
import { refusalOf, usesClientTools, withholdClientTools } from "./client-tools.js";
import type { Diagnostics } from "./diagnostics.js";
import { splitLines } from "./lines.js";
import { escapesBefore, formatLine, type Message, parseLine } from "./messages.js";
import { redirectSignIn, type WayBack } from "./sign-in.js";

/** Half of what a JavaScript string can hold. */
export const LONGEST_MESSAGE = 256 * 2 ** 20;
const MOST_REPLAYED = 2 ** 20;

type Pipes = NonNullable<AgentProcess["pipes"]>;

export interface RelayPolicy {
  readonly refusesClientTools: boolean;
  readonly wayBack: WayBack;
  readonly diagnostics: Diagnostics;
  onInitialize(): void;
  onInitialized(reply: Message): void;
  onMessage(message: Message): void;
  onClientEnd(): void;
  onOverflow(): void;
}

/** Carries lines between a client and an agent. The client's side outlives a process that has to be started again. */
export class Relay {
  readonly stdin: Writable;
  readonly stdout = new PassThrough();
  readonly #policy: RelayPolicy;
  #agent: Pipes | undefined;
  #initialize: Message | undefined;
  /** What the client has sent, for as long as the agent has answered nothing. */
  #replay: Buffer[] | undefined = [];
  #replayBytes = 0;
  #resumeClient: (() => void) | undefined;

  constructor(policy: RelayPolicy) {
    this.#policy = policy;
    const lines = splitLines(LONGEST_MESSAGE, (line) => this.#fromClient(line), policy.onOverflow);
    this.stdin = new Writable({
      write: (chunk: Buffer, _encoding, done) => {
        lines.push(chunk);
        if (this.#agent?.stdin.writableNeedDrain) this.#resumeClient = done;
        else done();
      },
      final: (done) => {
        lines.flush();
        this.#agent?.stdin.end();
        policy.onClientEnd();
        done();
      },
    });
    const resumeAgent = (): unknown => this.#agent?.stdout.resume();
    this.stdout.on("drain", resumeAgent).on("close", resumeAgent);
  }

  get awaitsInitialize(): boolean {
    return this.#initialize !== undefined;
  }

  /** Whether a new process could take this one's place without the client noticing. */
  get canReplay(): boolean {
    return this.#replay !== undefined;
  }

  attach(agent: Pipes): void {
    this.#agent = agent;
    const lines = splitLines(LONGEST_MESSAGE, (line) => this.#fromAgent(line), this.#policy.onOverflow);
    // A pipe counts as closed a moment before it says so, which is too late for a last line without a newline.
    agent.stdout
      .on("end", lines.flush)
      .on("close", lines.flush)
      .on("error", () => {});
    agent.stdout.on("data", (chunk: Buffer) => {
      lines.push(chunk);
      if (this.#agent === agent && this.stdout.writableNeedDrain) agent.stdout.pause();
    });
    agent.stdin.on("drain", () => this.#releaseClient()).on("close", () => this.#releaseClient());
    for (const line of this.#replay ?? []) agent.stdin.write(line);
    if (this.stdin.writableFinished) agent.stdin.end();
  }

  /** The agent is ending: its last output is taken whether or not the client reads. */
  detach(): void {
    this.#agent?.stdout.resume();
    this.#agent = undefined;
    this.#releaseClient();
  }

  #releaseClient(): void {
    const resume = this.#resumeClient;
    this.#resumeClient = undefined;
    resume?.();
  }

  #fromClient(received: Buffer): void {
    let line = received;
    const parsed = line.includes("initialize") ? parseLine(line) : undefined;
    const request = [parsed].flat().find((message) => message?.method === "initialize");
    if (parsed && request) {
      if (this.#policy.refusesClientTools && withholdClientTools(request)) line = formatLine(parsed);
      this.#initialize = request;
      this.#policy.onInitialize();
    }
    this.#replayBytes += line.length;
    if (this.#replayBytes > MOST_REPLAYED) this.#replay = undefined;
    this.#replay?.push(line);
    this.#toAgent(line);
  }

  #fromAgent(line: Buffer): void {
    const parsed = parseLine(line);
    if (!parsed) {
      // A terminal escape has no newline of its own, and would take the next message with it.
      const start = escapesBefore(line);
      this.#policy.diagnostics.write(start > 0 ? line.subarray(0, start) : line);
      if (start > 0) this.#fromAgent(line.subarray(start));
      return;
    }
    const all = [parsed].flat();
    const { refusesClientTools } = this.#policy;
    const allowed = refusesClientTools ? all.filter((message) => this.#allows(message)) : all;
    // Some clients also end a line at a carriage return, and would find a second message inside this one.
    let rewritten = allowed.length < all.length || (refusesClientTools && line.subarray(0, -2).includes(0x0d));
    for (const message of allowed) rewritten = this.#observe(message) || rewritten;
    if (allowed.length === 0 || !this.stdout.writable) return;
    this.stdout.write(rewritten ? formatLine(Array.isArray(parsed) ? allowed : parsed) : line);
  }

  #allows(message: Message): boolean {
    if (!usesClientTools(message)) return true;
    if ("id" in message) this.#toAgent(formatLine(refusalOf(message)));
    return false;
  }

  /** Returns whether it changed the message. */
  #observe(message: Message): boolean {
    if ("id" in message) this.#replay = undefined;
    if ("method" in message) {
      this.#policy.onMessage(message);
      return false;
    }
    if (this.#initialize && message.id === this.#initialize.id) {
      this.#initialize = undefined;
      this.#policy.onInitialized(message);
    }
    // In any reply, since a client may match ids more loosely than we do.
    return redirectSignIn(message, this.#policy.wayBack);
  }

  #toAgent(line: Buffer): void {
    if (this.#agent?.stdin.writable) this.#agent.stdin.write(line);
  }
}
