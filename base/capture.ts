import { spawn } from "node:child_process";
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
}

/** Runs a short command, and ends its process group at the limit. execa is too slow to load for `run` and `list`. */
export function capture(
  argv: readonly [string, ...string[]],
  { env, cwd, timeoutMs }: CaptureOptions,
): Promise<Captured> {
  const [command, ...args] = argv;
  const detached = process.platform !== "win32";
  return new Promise((resolve) => {
    const output = { stdout: "", stderr: "" };
    const child = spawn(command, args, { env, cwd, detached, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    const finish = (exitCode: number, timedOut = false): void => {
      clearTimeout(limit);
      child.stdout?.destroy();
      child.stderr?.destroy();
      resolve({ ...output, exitCode, timedOut });
    };
    const limit = setTimeout(() => {
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
      } catch {}
      // A program that has exited did answer, though something that it started still holds the pipes.
      finish(child.exitCode ?? 137, child.exitCode === null);
    }, timeoutMs);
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
