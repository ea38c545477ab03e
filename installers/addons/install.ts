import { mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { randomId } from "../../base/files.js";
import { hostPlatform } from "../../base/platform.js";
import { type Ledger, writeLedger } from "../../runtime/home/extras/changes.js";
import { type AddedAddon, readAdded, writeAdded } from "../../runtime/home/extras/record.js";
import { takeOut } from "../../runtime/home/extras/settle.js";
import { entranceOf, pointAtTree } from "../../runtime/home/extras/tree-link.js";
import { planUndo, type Undoing } from "../../runtime/home/extras/undo.js";
import { atHomePath } from "../../runtime/home/home-files.js";
import { createHome, releaseHome } from "../../runtime/home/prepare.js";
import type { HomeInfo } from "../../runtime/homes.js";
import type { LaunchRequest } from "../../runtime/launch/resolve.js";
import { thisLauncher } from "../../runtime/running/launcher.js";
import { type RunRecord, removeRun, writeRun } from "../../runtime/running/records.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { compare } from "./compare.js";
import { HomeView } from "./home-view.js";
import type { Recipe } from "./recipe.js";
import { Relocation } from "./relocate.js";
import { runStep } from "./run-step.js";
import { buildStage } from "./stage.js";

export interface Job {
  readonly request: LaunchRequest;
  readonly home: HomeInfo;
  readonly recipe: Recipe;
  /** The same add-on, as the home has it now. */
  readonly earlier?: AddedAddon;
}

/** Runs the steps aside, and touches the home only when all have worked. Returns what stays of the earlier version. */
export async function install({ request, home, recipe, earlier }: Job, context: Context): Promise<readonly string[]> {
  const { entry, steps } = recipe;
  const runsCommands = steps.some((step) => "run" in step);
  const tree =
    entry.spec && runsCommands
      ? await ensureTree({ ...entry.spec, platform: hostPlatform(context) }, context)
      : undefined;
  const record = stageRecord(home, tree ? [tree.path] : [], context);
  // As a run in a temporary home, the stage and its commands are reaped if we are killed.
  writeRun(record, context);
  try {
    mkdirSync(record.home.temp, { recursive: true, mode: 0o700 });
    if (tree) pointAtTree(home.path, entry, tree.path);
    const undoing = (): Undoing | undefined => earlier && planUndo(home.path, earlier.id);
    const stage = await buildStage(record.home.path, recipe, new HomeView(home.path, undoing()), (step) =>
      runStep(step, { request, entry, tree, record }, context),
    );
    context.signal?.throwIfAborted();

    const undone = undoing();
    const relocation = new Relocation(stage.path, home.path, tree && { path: tree.path, entrance: entranceOf(entry) });
    const changes = compare(stage, new HomeView(home.path, undone), recipe, relocation);
    requireStill(home, entry.id, earlier);
    if (earlier) takeOut(home.path, earlier, undone);
    commit(home, { ...entry, anchor: relocation.used ? home.path : undefined }, stage.path, {
      changes,
      needs: stage.needs,
    });
    return undone?.kept ?? [];
  } finally {
    releaseHome(record.home);
    removeRun(record.id, context);
  }
}

/** A process that stalls for long loses its turn. */
function requireStill(home: HomeInfo, id: string, earlier: AddedAddon | undefined): void {
  if (readAdded(home.path).find((addon) => addon.id === id)?.fingerprint === earlier?.fingerprint) return;
  const message = `Another command has changed the add-on ${id} in the home \`${home.name}\` meanwhile`;
  throw new AgentError({ code: "ADDON_FAILED", message, hint: "Try again" });
}

/** The list of changes is on disk before the first is made, so that whoever comes next can take them back. */
function commit(home: HomeInfo, entry: AddedAddon, stage: string, ledger: Ledger): void {
  createHome(home.path, home.name);
  writeLedger(home.path, entry.id, ledger);
  writeAdded(home.path, entry.id, { ...entry, unsettled: true });
  const paths = new Set(ledger.changes.map(({ path }) => path));
  try {
    for (const path of paths) {
      // A new folder brings along all that is in it.
      if (!paths.has(posix.dirname(path)))
        atHomePath(home.path, path, false, (place) => renameSync(join(stage, path), place));
    }
    writeAdded(home.path, entry.id, entry);
  } catch (error) {
    takeOut(home.path, entry);
    throw error;
  }
}

function stageRecord({ agent, name, path }: HomeInfo, trees: string[], { dirs }: Context): RunRecord {
  const id = randomId();
  const stage = join(dirname(path), `.${basename(path)}.stage-${id}`);
  return {
    ...{ id, agent, executor: "local", cwd: stage, startedAt: new Date().toISOString(), remote: false, trees },
    home: { name, kind: "temporary", path: stage, temp: join(dirs.homes, ".tmp", id) },
    launcher: thisLauncher(),
  };
}
