import { mkdirSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import type { AddonStep, RunStep } from "../../agents/schema/addon.js";
import { AgentError, hasCode } from "../../base/errors.js";
import { isDocument, valueAt } from "../../base/key-path.js";
import { type Ledger, modeAt } from "../../runtime/home/extras/changes.js";
import { editsBetween, includes, JsonFile } from "../../runtime/home/extras/json-edits.js";
import { fillIn } from "../../runtime/home/extras/placeholders.js";
import { entranceOf, wayToTree } from "../../runtime/home/extras/tree-link.js";
import { atHomePath, readInHome, writeInHome } from "../../runtime/home/home-files.js";
import type { HomeView } from "./home-view.js";
import { describeStep, type Recipe } from "./recipe.js";

type Need = Ledger["needs"][number];

/**
 * A scratch home beside the real one, in which the steps run. It holds only the files that they may edit, so a step
 * meets no link of the agent's, a failure harms nothing, and the size of the home does not matter.
 */
export interface Stage {
  readonly path: string;
  /** The paths that the home gets from it. */
  readonly needs: readonly Need[];
  /** Those at which the add-on may edit what is there: a file, or the files directly in a folder. */
  readonly shared: readonly string[];
  /** What was copied in from the home. */
  readonly copies: ReadonlyMap<string, Buffer>;
}

export async function buildStage(
  path: string,
  { entry, steps, files }: Recipe,
  home: HomeView,
  run: (step: RunStep) => Promise<void>,
): Promise<Stage> {
  mkdirSync(path, { mode: 0o700 });
  const shared = steps.flatMap((step) => ("merge" in step ? step.merge : "run" in step ? step.writes : []));
  const copies = new Map<string, Buffer>();
  for (const file of shared.flatMap((one) => home.nearby(one))) {
    const bytes = home.read(file);
    if (!bytes) continue;
    copies.set(file, bytes);
    writeInHome(path, file, bytes, modeAt(home.path, file));
  }

  const fill = (text: string): string => fillIn(text, entry, path);
  const link = (from: string, to: string): Need[] => {
    const up = "../".repeat(from.split("/").length - 1);
    atHomePath(path, from, true, (place) => symlinkSync(posix.join(up, to), place, "junction"));
    return [{ path: from }];
  };
  const take = async (step: AddonStep): Promise<Need[]> => {
    if ("link" in step) return link(step.link, posix.join(entranceOf(entry), "node_modules", step.package ?? ""));
    if ("run" in step) {
      await run({ ...step, run: step.run.map(fill) });
      return step.writes.map((written) => ({ path: written }));
    }
    if ("write" in step) {
      writeInHome(path, step.write, files.get(step.name ?? "") ?? fill(step.text));
      return [{ path: step.write }];
    }
    const place = join(home.path, step.merge);
    const file = new JsonFile(readInHome(path, step.merge), place);
    const json = JSON.parse(JSON.stringify(step.json), (_key, value) =>
      typeof value === "string" ? fill(value) : value,
    );
    for (const edit of editsBetween(file.document, merged(file.document, json, place, []))) file.apply(edit);
    writeInHome(path, step.merge, file.bytes, modeAt(path, step.merge));
    return [{ path: step.merge, edits: editsBetween({}, json) }];
  };

  const needs = entry.spec ? link(entranceOf(entry), wayToTree(home.path, entry)) : [];
  for (const step of steps) {
    try {
      needs.push(...(await take(step)));
    } catch (cause) {
      if (!hasCode(cause, "UNSAFE_HOME", "EEXIST")) throw cause;
      const message = `The add-on ${entry.id} cannot ${describeStep(step)}: something that its steps made or edit is in the way`;
      throw new AgentError({ code: "ADDON_FAILED", message, hint: "Correct the add-on's `steps`", cause });
    }
  }
  return { path, needs, shared, copies };
}

/** Objects and lists grow, and any other value that is there stays. */
function merged(theirs: unknown, ours: unknown, file: string, key: readonly string[]): unknown {
  if (theirs === undefined) return ours;
  if (typeof ours !== "object" || ours === null) return theirs;
  if (Array.isArray(theirs) && Array.isArray(ours)) return [...theirs, ...ours.filter((one) => !includes(theirs, one))];
  if (isDocument(theirs) && isDocument(ours)) {
    const inner = ([name, value]: [string, unknown]): unknown[] => [
      name,
      merged(valueAt(theirs, [name]), value, file, [...key, name]),
    ];
    return Object.fromEntries(Object.entries(ours).map(inner));
  }
  throw new AgentError({
    code: "ADDON_FAILED",
    message: `The add-on needs \`${key.join(".")}\` in ${file} to be ${Array.isArray(ours) ? "a list" : "an object"}`,
    hint: "Correct or remove that key",
  });
}
