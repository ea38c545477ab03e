import spawn from "cross-spawn";
import type { Environment } from "./directories.js";

const MOST_OUTPUT = 2 ** 20;

export interface Captured {
  /** 127 when the program could not be started. */
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly timedOut: boolean;
}

interface CaptureOptions {
  readonly env: Environment;
  readonly cwd?: string;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Runs a short command, and ends its process group at the limit. execa is too slow to load for `run` and `list`. */
export function capture(
  argv: readonly [string, ...string[]],
  { env, cwd, timeoutMs, signal }: CaptureOptions,
): Promise<Captured> {
  const [command, ...args] = argv;
  const detached = process.platform !== "win32";
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const output = { stdout: "", stderr: "" };
    const child = spawn(command, args, { env, cwd, detached, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    const finish = (exitCode: number, timedOut = false): void => {
      clearTimeout(limit);
      signal?.removeEventListener("abort", cutShort);
      child.stdout?.destroy();
      child.stderr?.destroy();
      if (signal?.aborted) reject(signal.reason);
      else resolve({ ...output, exitCode, timedOut });
    };
    const cutShort = (): void => {
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
      } catch {}
      // A program that has exited did answer, though something that it started still holds the pipes.
      finish(child.exitCode ?? 137, child.exitCode === null);
    };
    const limit = setTimeout(cutShort, timeoutMs);
    signal?.addEventListener("abort", cutShort);
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        if (output[name].length < MOST_OUTPUT) output[name] += text;
      });
    }
    child.on("error", (error) => {
      output.stderr = error.message;
      finish(127);
    });
    child.on("close", (code) => finish(code ?? 1));
  });
}
