import { rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hasCode } from "../../../base/errors.js";
import { ifPresent } from "../../../base/files.js";
import { removeIfEmpty } from "../../store/turn.js";
import { atHomePath, readInHome, writeInHome } from "../home-files.js";
import { type Change, FOLDER, type Ledger, markAt, markOfBytes, modeAt, namesIn, writeLedger } from "./changes.js";
import { handOver } from "./hand-over.js";
import { JsonFile } from "./json-edits.js";

export interface Undoing {
  /** What each path becomes, innermost first: new content, or nothing. */
  readonly outcome: ReadonlyMap<string, Buffer | "no file" | "no folder">;
  /** Ours once, and changed since. */
  readonly kept: readonly string[];
  /** The other add-ons, with what they take over. */
  readonly heirs: ReadonlyMap<string, Ledger>;
}

/** Works out how to take back what is still as the add-on left it. It only reads, and may be repeated. */
export function planUndo(home: string, id: string): Undoing {
  const { own, heirs } = handOver(home, id);
  const outcome = new Map<string, Buffer | "no file" | "no folder">();
  const kept: string[] = [];
  const plan = (change: Change): void => {
    const { path, mark, edits } = change;
    const before = change.before === undefined ? undefined : Buffer.from(change.before, "base64");
    const present = markAt(home, path);
    if (present === undefined || (before && present === markOfBytes(before))) return;
    const bytes = edits && readInHome(home, path);
    if (present === FOLDER && mark === FOLDER) {
      const names = namesIn(home, path);
      if (names.every((name) => typeof outcome.get(`${path}/${name}`) === "string")) outcome.set(path, "no folder");
    } else if (present === mark) outcome.set(path, before ?? "no file");
    else if (bytes) outcome.set(path, withoutEdits(new JsonFile(bytes, join(home, path)), change));
    else kept.unshift(path);
  };
  for (const change of own.toReversed()) {
    try {
      plan(change);
    } catch (error) {
      if (!hasCode(error, "UNSAFE_HOME", "INVALID_CONFIG", "LIMIT_EXCEEDED")) throw error;
      kept.unshift(change.path);
    }
  }
  return { outcome, kept, heirs };
}

export function applyUndo(home: string, { outcome, heirs }: Undoing): void {
  for (const [id, ledger] of heirs) writeLedger(home, id, ledger);
  for (const [path, content] of outcome) {
    if (typeof content !== "string") writeInHome(home, path, content, modeAt(home, path));
    else {
      const remove = content === "no folder" ? removeIfEmpty : (place: string): void => rmSync(place, { force: true });
      ifPresent(() => atHomePath(home, path, false, remove));
    }
  }
}

function withoutEdits(file: JsonFile, { edits = [], before }: Change): Buffer | "no file" {
  for (const edit of edits.toReversed()) if (!edit.kept) file.undo(edit);
  const isOurs = ([name, value]: [string, unknown]): boolean =>
    edits.some((edit) => edit.kept && isDeepStrictEqual([edit.key, edit.value], [[name], value]));
  return before === undefined && Object.entries(file.document).every(isOurs) ? "no file" : file.bytes;
}
