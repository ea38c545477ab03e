import { isDocument } from "../../base/key-path.js";
import { readState, writeState } from "../../base/state-file.js";
import { markOfBytes } from "../../runtime/home/extras/changes.js";
import { syncMarksPath } from "../../runtime/home/record.js";

/** A mark of each file or key that a sync put in the home, by `seedKey`. A launch keeps its own apart. */
export type Marks = Map<string, string>;

export type SyncAction = "added" | "updated" | "removed" | "unchanged" | "kept" | "skipped";

export interface SyncChange {
  /** Relative to the home. */
  readonly path: string;
  /** For one key of a settings file. */
  readonly key?: string;
  /** `kept` is the home's own version; `skipped` could not be copied. */
  readonly action: SyncAction;
  readonly reason?: string;
}

/** Compares the marks of what the home has, what the user has, and what the last sync left. */
export function decide(has: string | undefined, wants: string | undefined, left: string | undefined): SyncAction {
  if (has === wants) return "unchanged";
  if (has === undefined) return "added";
  if (has !== left) return "kept";
  return wants === undefined ? "removed" : "updated";
}

/** What is kept keeps its old mark too, so that it follows again if the change is undone. */
export function remember(marks: Marks, id: string, action: SyncAction, wants: string | undefined): void {
  if (wants === undefined) marks.delete(id);
  else if (action !== "kept") marks.set(id, wants);
}

export function fileMark(bytes: Buffer, executable: boolean): string {
  return `${markOfBytes(bytes)}${executable ? " x" : ""}`;
}

export function readMarks(home: string): Marks {
  const parse = ({ marks }: Record<string, unknown>): Marks | undefined =>
    isDocument(marks) && Object.keys(marks).every((id) => typeof JSON.parse(id)[0] === "string")
      ? new Map(Object.entries(marks as Record<string, string>))
      : undefined;
  const remedy = "Delete that file; what differs in the home is then kept";
  return readState(syncMarksPath(home), { what: "sync record", remedy, parse }) ?? new Map();
}

export function writeMarks(home: string, marks: Marks): void {
  writeState(syncMarksPath(home), { marks: Object.fromEntries(marks) }, { mode: 0o600 });
}
