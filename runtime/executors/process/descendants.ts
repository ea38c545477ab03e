import { eventually } from "../../../base/wait.js";
import { type ProcessEntry, processTable, RUN_VARIABLE } from "./process-table.js";

const TERMINATE_MS = 1500;
const KILL_MS = 3000;

/** The processes of one launch. Agents put their tools in groups of their own, so no one signal reaches them all. */
export class Descendants {
  readonly #seen = new Set<string>();
  readonly #runId: string;
  readonly #os: NodeJS.Platform;
  readonly #leader: number | undefined;

  /** `leader` is our own child, if it was started in a session of its own. */
  constructor(runId: string, os: NodeJS.Platform, leader?: number) {
    this.#runId = runId;
    this.#os = os;
    this.#leader = leader;
  }

  /** Looks for them, and remembers them in case they lose their parent. */
  find(): number[] {
    const table = processTable(this.#os).filter(({ pid }) => pid !== process.pid);
    const identity = ({ pid, started }: ProcessEntry): string => `${pid}@${started}`;
    const mark = `${RUN_VARIABLE}=${this.#runId}`;
    const ours = new Set(
      table
        .filter((entry) => entry.leader === this.#leader || this.#seen.has(identity(entry)) || entry.carries(mark))
        .map(({ pid }) => pid),
    );
    // A set's iterator also visits what is added meanwhile.
    for (const pid of ours) {
      for (const entry of table) if (entry.parent === pid || entry.leader === pid) ours.add(entry.pid);
    }
    for (const entry of table) if (ours.has(entry.pid)) this.#seen.add(identity(entry));
    return [...ours];
  }

  /** `shielded` is spared the SIGTERM. */
  async end(shielded?: number): Promise<void> {
    if (this.#signal("SIGTERM", shielded) === 0) return;
    if (await eventually(TERMINATE_MS, () => this.find().length === 0)) return;
    await eventually(KILL_MS, () => this.#signal("SIGKILL") === 0);
  }

  #signal(signal: NodeJS.Signals, spared?: number): number {
    const pids = this.find();
    for (const pid of pids) {
      try {
        if (pid !== spared) process.kill(pid, signal);
      } catch {}
    }
    return pids.length;
  }
}
