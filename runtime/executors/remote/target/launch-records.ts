import { readdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Context } from "../../../../base/context.js";
import { isWithin } from "../../../../base/files.js";
import { readState, writeState } from "../../../../base/state-file.js";
import { releaseHome } from "../../../home/prepare.js";
import { isAlive, type Launcher, thisLauncher } from "../../../running/launcher.js";
import type { LaunchPlan } from "../../plan.js";
import { Descendants } from "../../process/descendants.js";

interface LaunchRecord {
  readonly runId: string;
  readonly supervisor: Launcher;
  readonly home: Parameters<typeof releaseHome>[0];
}

/** Several machines may share one home folder, and a process id means something on one of them only. */
const recordsIn = (homes: string): string => join(homes, ".supervised", hostname());

/** Notes what to remove if this supervisor is killed. The result removes it, and the note. */
export function recordLaunch(homes: string, { id, home: { kind, path, temp } }: LaunchPlan): () => void {
  const record: LaunchRecord = { runId: id, supervisor: thisLauncher(), home: { kind, path, temp } };
  const file = join(recordsIn(homes), `${id}.json`);
  writeState(file, record, { mode: 0o600 });
  return () => release(file, record);
}

/** Ends what killed supervisors have left. It never fails, since that would fail a launch that is not to blame. */
export async function reapAbandoned(homes: string, { os }: Context): Promise<void> {
  const reap = async (file: string): Promise<void> => {
    const record = readState(file, { what: "record", remedy: "", parse: (data) => data as unknown as LaunchRecord });
    if (!record || isAlive(record.supervisor) !== false) return;
    await new Descendants(record.runId, os).end();
    // An agent can write here, so a record is believed only about folders among the homes.
    if ([record.home.path, record.home.temp].every((path) => isWithin(path, homes) && !isWithin(homes, path)))
      release(file, record);
  };
  const names = readdirSync(recordsIn(homes)).filter((name) => name.endsWith(".json"));
  await Promise.allSettled(names.map((name) => reap(join(recordsIn(homes), name))));
}

function release(file: string, { home }: LaunchRecord): void {
  releaseHome(home);
  rmSync(file, { force: true });
}
