import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { isAtOrBelow } from "../../base/files.js";
import { removeTree } from "../../base/remove.js";
import { type Change, FOLDER, markAt, markOfBytes, modeAt } from "../../runtime/home/extras/changes.js";
import { editsBetween, JsonFile } from "../../runtime/home/extras/json-edits.js";
import { readInHome, writeInHome } from "../../runtime/home/home-files.js";
import type { HomeView } from "./home-view.js";
import type { Recipe } from "./recipe.js";
import type { Relocation } from "./relocate.js";
import type { Stage } from "./stage.js";

/** What the home is to get. The stage is left holding exactly that, so that renames can bring it over. */
export function compare(stage: Stage, home: HomeView, { steps, keep }: Recipe, relocation: Relocation): Change[] {
  const optional = steps.flatMap((step) => ("link" in step && step.unlessPresent ? step.link : []));

  const folder = (path: string, isNew: boolean): Change[] =>
    readdirSync(join(stage.path, path), { withFileTypes: true }).flatMap((entry) => {
      const inner = posix.join(path, entry.name);
      const isClaimed = stage.needs.some((need) => isAtOrBelow(inner, need.path));
      let changes: Change[] = [];
      if (entry.isDirectory() && (isClaimed || stage.needs.some((need) => isAtOrBelow(need.path, inner)))) {
        const present = isNew ? undefined : home.mark(inner);
        if (present && present !== FOLDER) throw home.inTheWay(inner);
        changes = folder(inner, !present);
        if (!present && (isClaimed || changes.length > 0)) changes.unshift({ path: inner, mark: FOLDER });
      } else if (isClaimed && (entry.isFile() || entry.isSymbolicLink())) changes = file(inner, isNew);
      if (changes.length === 0) removeTree(join(stage.path, inner));
      return changes;
    });

  const file = (path: string, isNew: boolean): Change[] => {
    const copy = stage.copies.get(path);
    // The walk has come through real folders only, so they need no second look.
    const staged = (): string => markAt(join(stage.path, posix.dirname(path)), posix.basename(path)) ?? "";
    if (copy && staged() === markOfBytes(copy)) return [];
    relocation.apply(path);
    const mark = staged();
    const present = isNew ? undefined : home.mark(path);
    if (present === mark || (present && optional.includes(path))) return [];
    const isShared = stage.shared.includes(path) || stage.shared.includes(posix.dirname(path));
    const before = isShared && present ? home.read(path) : undefined;
    if (present && !before) throw home.inTheWay(path);
    if (isShared && holdsObject(path)) return json(path, copy, before);
    if (present && present !== (copy && markOfBytes(copy))) throw home.inTheWay(path);
    return [{ path, mark, before: before?.toString("base64") }];
  };

  const holdsObject = (path: string): boolean =>
    /\.jsonc?$/.test(path) && !/^\s*\[/.test(readInHome(stage.path, path)?.toString() ?? "[");

  /** The edits go into the home's file as it is now, which a running agent may have changed meanwhile. */
  const json = (path: string, copy: Buffer | undefined, before: Buffer | undefined): Change[] => {
    const open = (bytes: Buffer | undefined): JsonFile => new JsonFile(bytes, join(home.path, path));
    const edits = editsBetween(open(copy).document, open(readInHome(stage.path, path)).document).map((edit) => ({
      ...edit,
      kept: keep?.[path]?.includes(edit.key[0] ?? ""),
    }));
    if (before && edits.length === 0) return [];
    const result = open(before);
    for (const edit of edits) result.apply(edit);
    writeInHome(stage.path, path, result.bytes, before && modeAt(home.path, path));
    return [{ path, mark: markOfBytes(result.bytes), before: before?.toString("base64"), edits }];
  };

  return folder("", false);
}
