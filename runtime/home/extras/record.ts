import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AddonDescriptor } from "../../../agents/schema/addon.js";
import { quote } from "../../../base/shell-quote.js";
import { readState, writeState } from "../../../base/state-file.js";
import type { AddonSpec } from "../../addon-spec.js";

/*
 * <agent>/.<home>.addons/addons.json          what a launch reads
 *                        <id>.changes.json    what the add-on did to the home
 *                        <id>-<fingerprint>   a link to its tree
 */

/** All that a launch needs of an add-on, so that it works on when its descriptor changes or goes. */
export interface AddedAddon extends Pick<AddonDescriptor, "node" | "borrows" | "env" | "credentials"> {
  readonly id: string;
  /** Differs whenever adding would give something else. */
  readonly fingerprint: string;
  /** It is being added or removed. If nobody is at work on it, the next command takes it out. */
  readonly unsettled?: boolean;
  readonly spec?: AddonSpec;
  /** The home's own path, if the add-on left that in a file. */
  readonly anchor?: string;
}

/** Beside the home, where a confined agent cannot write. */
export function addonsFolder(home: string): string {
  return join(dirname(home), `.${basename(home)}.addons`);
}

export function addonsPath(home: string): string {
  return join(addonsFolder(home), "addons.json");
}

export function readAdded(home: string): AddedAddon[] {
  const isAddon = (entry: AddedAddon): boolean => typeof entry.id === "string" && typeof entry.fingerprint === "string";
  const added = readState(addonsPath(home), {
    what: "list of add-ons",
    remedy: startAfresh(home),
    parse: ({ addons }) => (Array.isArray(addons) && addons.every(isAddon) ? (addons as AddedAddon[]) : undefined),
  });
  return added ?? [];
}

/** Puts `entry` in the place of the add-on with that id, or only drops that. */
export function writeAdded(home: string, id: string, entry?: AddedAddon): void {
  const addons = [...readAdded(home).filter((other) => other.id !== id), ...(entry ? [entry] : [])];
  if (addons.length > 0) writeState(addonsPath(home), { addons }, { mode: 0o600, durable: true });
  else rmSync(addonsPath(home), { force: true });
}

export function startAfresh(home: string): string {
  return `Run \`rm -r ${quote(addonsFolder(home))}\`, then add the add-ons again; the home keeps its logins and sessions`;
}
