import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent } from "../../../base/files.js";
import { readState, writeState } from "../../../base/state-file.js";
import { atHomePath, readInHome } from "../home-files.js";
import type { JsonEdit } from "./json-edits.js";
import { addonsFolder, startAfresh } from "./record.js";

export const FOLDER = "folder";

/** One folder, link or file that an add-on made or edited. Folders come before what is in them. */
export interface Change {
  /** Relative to the home, with forward slashes. */
  readonly path: string;
  /** Whatever no longer has this mark has been changed since. */
  readonly mark: string;
  /** The earlier content, in base64. */
  readonly before?: string;
  /** For a JSON file that others may edit too. */
  readonly edits?: readonly JsonEdit[];
}

/** What one add-on did to a home. */
export interface Ledger {
  readonly changes: readonly Change[];
  /** What it relies on, whoever put it there. */
  readonly needs: readonly Pick<Change, "path" | "edits">[];
}

export function ledgerPath(home: string, id: string): string {
  return join(addonsFolder(home), `${id}.changes.json`);
}

export function readLedger(home: string, id: string): Ledger {
  const parse = ({ changes, needs }: Record<string, unknown>): Ledger | undefined =>
    Array.isArray(changes) && Array.isArray(needs) ? { changes, needs } : undefined;
  const ledger = readState(ledgerPath(home, id), { what: "record of an add-on", remedy: startAfresh(home), parse });
  return ledger ?? { changes: [], needs: [] };
}

export function writeLedger(home: string, id: string, ledger: Ledger): void {
  writeState(ledgerPath(home, id), ledger, { mode: 0o600, durable: true });
}

export function markOfBytes(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("base64url");
}

/** What is at a path of the home. Throws UNSAFE_HOME if a link stands in the way. */
export function markAt(home: string, path: string): string | undefined {
  return ifPresent(() =>
    atHomePath(home, path, false, (place) => {
      const stats = lstatSync(place);
      if (stats.isDirectory()) return FOLDER;
      if (stats.isSymbolicLink()) return `link to ${readlinkSync(place)}`;
      const bytes = readInHome(dirname(place), basename(place));
      return bytes ? markOfBytes(bytes) : `${stats.size} bytes`;
    }),
  );
}

export function namesIn(home: string, folder: string): string[] {
  // Only the folders above an entry are checked, so this asks for an entry in it.
  return atHomePath(home, `${folder}/entry`, false, (place) => readdirSync(dirname(place)));
}

export function modeAt(home: string, path: string): number | undefined {
  return ifPresent(() => atHomePath(home, path, false, (place) => lstatSync(place).mode & 0o777));
}
