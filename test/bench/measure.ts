import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { within } from "../../base/wait.js";
import { AcpClient } from "../support/acp-client.js";

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

/** A median, with half the distance between the quartiles as its spread. */
export interface Figure {
  median: number;
  spread: number;
}

export interface Table {
  columns: string[];
  rows: (Figure | string | null)[][];
}

export interface Command {
  argv: readonly string[];
  env: Record<string, string | undefined>;
  cwd: string;
}

export function figure(samples: number[]): Figure {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => {
    const index = share * (sorted.length - 1);
    return (sorted[Math.floor(index)]! + sorted[Math.ceil(index)]!) / 2;
  };
  const round = (value: number) => Number(value.toPrecision(4));
  return { median: round(at(0.5)), spread: round((at(0.75) - at(0.25)) / 2) };
}

/** Runs the contenders in turn, round after round, each round starting with another, so that drift hits all alike. */
export async function interleave<T>(contenders: Record<string, () => Promise<T>>, rounds = ROUNDS) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, [] as T[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [index] of names.entries()) {
      const name = names[(index + round) % names.length]!;
      samples[name]!.push(await contenders[name]!());
    }
  }
  return samples;
}

/** Figures of `interleave`, after one round that is not counted. */
export async function compare(contenders: Record<string, () => Promise<number>>, rounds = ROUNDS) {
  await interleave(contenders, 1);
  const samples = Object.entries(await interleave(contenders, rounds));
  return Object.fromEntries(samples.map(([name, times]) => [name, figure(times)]));
}

/** A row with the geometric mean of each column's speed against one column's. Gaps are left out. */
export function speedUpRow(label: string, rows: Table["rows"], baseline: number): string[] {
  const cells = rows[0]!.slice(1).map((_, index) => {
    const pairs = rows.map((row) => [row[baseline], row[index + 1]] as Figure[]).filter(([a, b]) => a && b);
    const mean = pairs.reduce((sum, [a, b]) => sum + Math.log(a!.median / b!.median), 0) / pairs.length;
    return `${Math.exp(mean).toFixed(2)}x${pairs.length < rows.length ? ` (${pairs.length} of ${rows.length})` : ""}`;
  });
  return [label, ...cells];
}

export async function time(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

export function start({ argv: [command, ...args], env, cwd }: Command) {
  const child = spawn(command!, args, { env, cwd, detached: true });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  child.stdin.on("error", () => {});
  const exited = once(child, "exit").then(([code]) => code as number | null);
  return { child, exited, failure: () => new Error(`${command} ${args.join(" ")} failed:\n${stderr}`) };
}

/** Runs a command to its end, which must be a success, and gives its stdout. */
export async function finish(command: Command, watch?: (child: ChildProcess) => void): Promise<string> {
  const { child, exited, failure } = start(command);
  watch?.(child);
  child.stdin.end();
  const [chunks, code] = await Promise.all([child.stdout.toArray(), exited]);
  if (code !== 0) throw failure();
  return Buffer.concat(chunks).toString();
}

export interface Handshake {
  initialize: number;
  session: number;
}

/** Milliseconds from `started` to each reply. "Authentication required" is a reply to `session/new` too. */
export async function shakeHands(pipes: { stdin: Writable; stdout: Readable }, cwd: string, started: number) {
  const client = new AcpClient(pipes);
  await client.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const initialize = performance.now() - started;
  await client.request("session/new", { cwd, mcpServers: [] }).catch((error) => {
    if (error.code !== -32000) throw error;
  });
  return { initialize, session: performance.now() - started };
}

/** Times a command that speaks ACP, and waits until it has gone. `running` sees it after the handshake. */
export async function timeAgent(command: Command, running?: (pid: number) => void): Promise<Handshake> {
  const started = performance.now();
  const { child, exited, failure } = start(command);
  const endGroup = () => {
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {}
  };
  const limit = setTimeout(endGroup, 120_000);
  try {
    const handshake = await shakeHands(child, command.cwd, started);
    running?.(child.pid!);
    return handshake;
  } catch (cause) {
    throw Object.assign(failure(), { cause });
  } finally {
    child.stdin.end();
    await within(10_000, exited);
    clearTimeout(limit);
    endGroup();
  }
}

/** A process's resident memory in MB: now, or at its peak. */
export function residentMegabytes(pid: number, field: "VmRSS" | "VmHWM" = "VmRSS"): number {
  try {
    return (
      Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024e-6
    );
  } catch {
    return 0;
  }
}
