import { isDeepStrictEqual } from "node:util";
import { isAtOrBelow } from "../../../base/files.js";
import { type Change, type Ledger, readLedger } from "./changes.js";
import type { JsonEdit } from "./json-edits.js";
import { readAdded } from "./record.js";

/** No file has this mark, so the file is undone edit by edit. */
const MIXED = "";

/** Divides an add-on's changes into its own, and those that another relies on and so takes over. */
export function handOver(home: string, id: string): { own: Change[]; heirs: Map<string, Ledger> } {
  let own = [...readLedger(home, id).changes];
  const heirs = new Map<string, Ledger>();
  for (const other of readAdded(home).filter((addon) => addon.id !== id && !addon.unsettled)) {
    const { changes, needs } = readLedger(home, other.id);
    const theirs = new Map(changes.map((change) => [change.path, change]));
    own = own.flatMap((change) => {
      const { path, edits } = change;
      const needed = needs.filter((need) => isAtOrBelow(need.path, path));
      if (needed.length === 0) return change;
      const earlier = theirs.get(path);
      if (!edits) {
        theirs.set(path, { ...(earlier ?? change), before: change.before });
        return [];
      }
      const isNeeded = (edit: JsonEdit): boolean =>
        Boolean(edit.kept) || needed.some((need) => need.edits?.some((one) => isSame(one, edit)));
      const before = earlier && earlier.before === undefined ? undefined : change.before;
      theirs.set(path, { path, mark: MIXED, before, edits: [...edits.filter(isNeeded), ...(earlier?.edits ?? [])] });
      return { ...change, mark: MIXED, edits: edits.filter((edit) => edit.kept || !isNeeded(edit)) };
    });
    heirs.set(other.id, {
      needs,
      changes: [...theirs.values()].sort((left, right) => left.path.length - right.path.length),
    });
  }
  return { own, heirs };
}

/** A merge takes whatever single value a key has, so only items of lists are told apart by value. */
function isSame(left: JsonEdit, right: JsonEdit): boolean {
  return isDeepStrictEqual([left.key, left.item && left.value], [right.key, right.item && right.value]);
}
