import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { announce, type Context, warn } from "../../../base/context.js";
import { removeIfEmpty, takeTurn } from "../../store/turn.js";
import { changesPath, readChanges } from "./changes.js";
import { type AddedAddon, addonsFolder, readAdded, writeAdded } from "./record.js";
import { wayToTree } from "./tree-link.js";
import { applyUndo, planUndo, type Undoing } from "./undo.js";

/** Runs `work` while nobody else changes the home's add-ons, after taking out any that a killed command left half done. */
export async function whileSettled<T>(
  home: string,
  context: Context,
  work: (addons: AddedAddon[]) => Promise<T>,
): Promise<T> {
  const folder = addonsFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const onWait = (): void => announce(context, "Waiting for another change to this home's add-ons");
  const release = await takeTurn(join(folder, "turn"), context.signal, onWait);
  try {
    for (const addon of readAdded(home).filter(({ unsettled }) => unsettled || !existsSync(home))) {
      takeOut(home, addon);
      if (addon.unsettled) warn(context, `A change to the add-on ${addon.id} was interrupted; the home is without it`);
    }
    return await work(readAdded(home));
  } finally {
    release();
    removeIfEmpty(folder);
  }
}

/** Once this has begun, the next command finishes it if we are killed. */
export function takeOut(
  home: string,
  addon: AddedAddon,
  undoing: Undoing = planUndo(home, readChanges(home, addon.id)),
): void {
  writeAdded(home, addon.id, { ...addon, unsettled: true });
  applyUndo(home, undoing);
  rmSync(join(home, wayToTree(home, addon)), { force: true });
  rmSync(changesPath(home, addon.id), { force: true });
  writeAdded(home, addon.id);
}
