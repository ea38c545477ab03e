import { builtInNamed } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { eventually } from "../../base/wait.js";
import { reap } from "./reap.js";
import { isRecorded, type RunRecord, readRuns, requestStop } from "./records.js";

const ORDERLY_STOP_MS = 15_000;

export interface RunningAgent {
  readonly id: string;
  readonly agent: string;
  readonly version: string | null;
  readonly executor: string;
  readonly home: string;
  readonly cwd: string;
  readonly startedAt: string;
  /** The process that launched it. */
  readonly pid: number;
}

export function listRunning(context: Context): RunningAgent[] {
  return readRuns(context)
    .live.map(describe)
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

/** `which` is a run's id or the start of one, or an agent that has only one run. */
export async function stopRunning(which: string, context: Context): Promise<RunningAgent> {
  const name = which.trim().toLowerCase();
  const builtIn = builtInNamed(name);
  const { live } = readRuns(context);
  const byAgent = live.filter(({ agent }) => agent === (builtIn?.id ?? name));
  // Ids are random, so another agent's may begin with a short name.
  const namesAgent = builtIn || byAgent.length > 0;
  const [record, ...others] = namesAgent ? byAgent : live.filter(({ id }) => name && id.startsWith(name));
  if (!record || others.length > 0) {
    const message = record ? `Several running agents match \`${which}\`` : `No running agent matches \`${which}\``;
    throw new AgentError({ code: "RUN_NOT_FOUND", message, hint: "Give one of the ids that `kandev agent ps` shows" });
  }
  requestStop(record.id, context);
  if (!(await eventually(ORDERLY_STOP_MS, () => !isRecorded(record.id, context)))) await reap(record, context);
  return describe(record);
}

function describe({ id, agent, version, executor, home, cwd, startedAt, launcher }: RunRecord): RunningAgent {
  return { id, agent, version: version ?? null, executor, home: home.name, cwd, startedAt, pid: launcher.pid };
}
