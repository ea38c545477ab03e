import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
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

export function changesPath(home: string, id: string): string {
  return join(addonsFolder(home), `${id}.changes.json`);
}

export function readChanges(home: string, id: string): Change[] {
  const parse = ({ changes }: Record<string, unknown>): Change[] | undefined =>
    Array.isArray(changes) ? changes : undefined;
  return readState(changesPath(home, id), { what: "record of an add-on", remedy: startAfresh(home), parse }) ?? [];
}

export function writeChanges(home: string, id: string, changes: readonly Change[]): void {
  writeState(changesPath(home, id), { changes }, { mode: 0o600, durable: true });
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
      const bytes = readInHome(home, path);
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
