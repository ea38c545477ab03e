import { existsSync, readdirSync, rmSync, statSync, utimes } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../base/context.js";
import { readState, writeState } from "../../base/state-file.js";
import type { Cleanup } from "../executors/executor.js";
import { linuxProcess } from "../executors/process/process-table.js";
import type { LaunchHome } from "../home/seed.js";
import { isAlive, type Launcher } from "./launcher.js";

const POLL_MS = 250;
const HEARTBEAT_MS = 60_000;
const SILENT_MS = 10 * HEARTBEAT_MS;

/** Written before an agent starts, and removed once all of it is gone. */
export interface RunRecord {
  readonly id: string;
  readonly agent: string;
  readonly version?: string;
  readonly executor: string;
  readonly cwd: string;
  readonly startedAt: string;
  readonly home: Pick<LaunchHome, "name" | "kind" | "path" | "temp">;
  /** The home is on another machine. */
  readonly remote: boolean;
  /** The folders of the trees in use, which `prune` must leave. */
  readonly trees: readonly string[];
  readonly launcher: Launcher;
  /** The child that leads the agent's session, once it has started. */
  readonly leader?: Pick<Launcher, "pid" | "started">;
  readonly cleanup?: Cleanup;
}

/** Beside the homes, which a launch must be able to write in any case: the store may be read-only. */
function runFile(id: string, extension: string, { dirs }: Context): string {
  return join(dirs.homes, ".running", `${id}${extension}`);
}

export function writeRun(record: RunRecord, context: Context): void {
  writeState(runFile(record.id, ".json", context), record, { mode: 0o600 });
}

/** The agent is running by now, so a failure here must not fail the launch: its processes still carry our mark. */
export function noteLeader(record: RunRecord, pid: number | undefined, context: Context): void {
  try {
    if (pid) writeRun({ ...record, leader: { pid, started: linuxProcess(pid)?.started } }, context);
  } catch {}
}

export function removeRun(id: string, context: Context): void {
  for (const extension of [".json", ".stop"]) rmSync(runFile(id, extension, context), { force: true });
}

export function isRecorded(id: string, context: Context): boolean {
  return existsSync(runFile(id, ".json", context));
}

/** All records, by whether their launcher is still there. */
export function readRuns(context: Context): { live: RunRecord[]; abandoned: RunRecord[] } {
  const runs = { live: [] as RunRecord[], abandoned: [] as RunRecord[] };
  const folder = runFile("", "", context);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const record = /^\w+\.json$/.test(name) ? readRun(path) : undefined;
    if (!record) continue;
    runs[
      (isAlive(record.launcher) ?? Date.now() - aliveUntil(record.id, context) < SILENT_MS) ? "live" : "abandoned"
    ].push(record);
  }
  return runs;
}

/** When the launcher's next heartbeat was due. */
export function aliveUntil(id: string, context: Context): number {
  return (statSync(runFile(id, ".json", context), { throwIfNoEntry: false })?.mtimeMs ?? 0) + HEARTBEAT_MS;
}

export function treesInUse(context: Context): string[] {
  return readRuns(context).live.flatMap(({ trees }) => trees);
}

/** The launcher may be a host program with other work, so it is asked through a file and not a signal. */
export function requestStop(id: string, context: Context): void {
  writeState(runFile(id, ".stop", context), {});
}

/** Listens for `requestStop`, and shows other machines that the launcher lives. Returns a function that ends both. */
export function attendRun(id: string, onStop: () => void, context: Context): () => void {
  const poll = setInterval(() => existsSync(runFile(id, ".stop", context)) && onStop(), POLL_MS).unref();
  const beat = (): void => utimes(runFile(id, ".json", context), new Date(), new Date(), () => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(poll);
    clearInterval(heartbeat);
  };
}

/** One record that cannot be read must not stop every command. */
function readRun(path: string): RunRecord | undefined {
  try {
    const parse = (data: Record<string, unknown>): RunRecord | undefined =>
      data.launcher && data.home ? (data as unknown as RunRecord) : undefined;
    return readState(path, { what: "run record", remedy: "Delete it", parse });
  } catch {
    return undefined;
  }
}
