import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { announce, type Context, warn } from "../../../base/context.js";
import { removeIfEmpty, takeTurn } from "../../store/turn.js";
import { ledgerPath } from "./changes.js";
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
    return await work(readAdded(home)).finally(() => dropStrayLinks(home));
  } finally {
    release();
    removeIfEmpty(folder);
  }
}

function dropStrayLinks(home: string): void {
  const wanted = readAdded(home).map((addon) => join(home, wayToTree(home, addon)));
  for (const entry of readdirSync(addonsFolder(home), { withFileTypes: true })) {
    const path = join(addonsFolder(home), entry.name);
    // A launch's draft of a link begins with that link's name.
    if (entry.isSymbolicLink() && !wanted.some((link) => path.startsWith(link))) rmSync(path, { force: true });
  }
}

/** Once this has begun, the next command finishes it if we are killed. */
export function takeOut(home: string, addon: AddedAddon, undoing: Undoing = planUndo(home, addon.id)): void {
  writeAdded(home, addon.id, { ...addon, unsettled: true });
  applyUndo(home, undoing);
  rmSync(ledgerPath(home, addon.id), { force: true });
  writeAdded(home, addon.id);
}
