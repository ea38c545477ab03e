import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { AcpClient } from "./acp-client.js";

export const CLI = fileURLToPath(new URL("../../dist/bin/kandev.cjs", import.meta.url));

export interface Outcome {
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface CommandOptions {
  /** Added to the machine's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
  /** The Node that runs the CLI. */
  node?: string;
}

/** A command that is still running, with an ACP client on its stdio. */
export class Running extends AcpClient {
  stdout = "";
  stderr = "";
  readonly exited: Promise<Outcome>;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    super(child);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        this[stream] += text;
      });
    }
    this.exited = new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (exitCode, signal) => resolve({ exitCode, signal, stdout: this.stdout, stderr: this.stderr }));
    });
  }

  /** Closes its stdin and waits for it to end. */
  close(input?: string) {
    this.child.stdin.end(input);
    return this.exited;
  }
}

export interface Kandev {
  /** Runs `kandev agent …` to its end. Never rejects. */
  (...args: string[]): Promise<Outcome>;
  /** Adds `--json` and parses stdout. Rejects unless the exit code is 0. */
  json(...args: string[]): Promise<any>;
  /** Adds `--json` and returns the `error` with `exitCode`. Rejects if the command succeeds. */
  error(...args: string[]): Promise<{ code: string; message: string; hint: string; details?: any; exitCode: number }>;
  /** Starts `kandev agent …` and leaves stdin open. */
  start(...args: string[]): Running;
  /** Starts `kandev agent run …`. */
  run(...args: string[]): Running;
  /** Runs one of the fake agent's actions in a launch of its own: `act(["fake", "--home", "a"], "report")`. */
  act(launch: string | string[], action: Parameters<Running["act"]>[0], params?: object): Promise<any>;
  with(options: CommandOptions): Kandev;
}

export function createKandev(base: { env: object; cwd: string }, started: Running[], options: CommandOptions = {}) {
  function start(...args: string[]) {
    const env = { ...base.env, ...options.env };
    const child = spawn(options.node ?? process.execPath, [CLI, "agent", ...args], {
      env,
      cwd: options.cwd ?? base.cwd,
    });
    started.push(new Running(child));
    return started.at(-1)!;
  }
  const finish = (...args: string[]) => start(...args).close(options.input);
  const unexpected = (args: string[], { exitCode, signal, stdout, stderr }: Outcome) =>
    new Error(`kandev agent ${args.join(" ")} ended with ${exitCode ?? signal}\n${stdout}\n${stderr}`);

  const kandev: Kandev = Object.assign(finish, {
    start,
    run: (...args: string[]) => start("run", ...args),
    with: (more: CommandOptions) =>
      createKandev(base, started, { ...options, ...more, env: { ...options.env, ...more.env } }),
    async json(...args: string[]) {
      const outcome = await finish(...args, "--json");
      if (outcome.exitCode !== 0) throw unexpected(args, outcome);
      return JSON.parse(outcome.stdout);
    },
    async error(...args: string[]) {
      const outcome = await finish(...args, "--json");
      if (outcome.exitCode === 0 || !outcome.stdout.includes('"error"')) throw unexpected(args, outcome);
      return { ...JSON.parse(outcome.stdout).error, exitCode: outcome.exitCode };
    },
    async act(launch: string | string[], action: Parameters<Running["act"]>[0], params?: object) {
      const args = ["run", launch].flat();
      const agent = start(...args);
      const [result] = await Promise.allSettled([agent.act(action, params)]);
      const outcome = await agent.close();
      if (outcome.exitCode !== 0) throw unexpected(args, outcome);
      if (result.status === "rejected") throw result.reason;
      return result.value;
    },
  });
  return kandev;
}
