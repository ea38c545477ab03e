import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { ifPresent } from "../../base/files.js";
import { isDocument } from "../../base/key-path.js";
import { quote } from "../../base/shell-quote.js";
import { parseState } from "../../base/state-file.js";

/** A version of an adapter, and of the packages that are installed beside it. */
export interface Selection {
  readonly version: string;
  readonly companions?: Readonly<Record<string, string>>;
}

export interface PinEntry {
  readonly package: string;
  readonly pinned?: Selection;
  readonly previous?: Selection;
  /** The shipped version that `unpin` went back to. Once another is shipped, `previous` is out of date. */
  readonly unpinnedAt?: string;
}

/** By agent id. */
export type Pins = ReadonlyMap<string, PinEntry>;

const VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

let last: { bytes: Buffer; pins: Pins } | undefined;

export function pinsPath({ dirs }: Context): string {
  return join(dirs.config, "pins.json");
}

/** Always what the file holds now. `list` asks once for each agent, so the same bytes are parsed only once. */
export function readPins(context: Context): Pins {
  const path = pinsPath(context);
  const bytes = ifPresent(() => readFileSync(path));
  if (!bytes) return new Map();
  if (!last?.bytes.equals(bytes)) {
    const remedy = `Correct or restore it. To give up every pin, run \`rm ${quote(path)}\``;
    last = { bytes, pins: parseState(bytes, path, { what: "pin file", remedy, parse: parsePins }) };
  }
  return last.pins;
}

/** An entry belongs to its package: a descriptor that moves to another does not inherit it. */
export function entryFor<Entry extends { package: string }>(
  { id, adapter }: AgentDescriptor,
  entries: ReadonlyMap<string, Entry>,
): Entry | undefined {
  const entry = entries.get(id);
  return entry?.package === adapter?.package ? entry : undefined;
}

/** Checked by hand, because a warm launch cannot afford zod. */
export function isSelection(value: unknown): value is Selection {
  if (!hasOnly(value, ["version", "companions"])) return false;
  const { version, companions = {} } = value;
  return isDocument(companions) && [version, ...Object.values(companions)].every(isVersion);
}

function parsePins({ agents }: Record<string, unknown>): Pins | undefined {
  if (!isDocument(agents) || !Object.values(agents).every(isEntry)) return undefined;
  return new Map(Object.entries(agents as Record<string, PinEntry>));
}

function isEntry(value: unknown): boolean {
  return (
    hasOnly(value, ["package", "pinned", "previous", "unpinnedAt"]) &&
    typeof value.package === "string" &&
    [value.pinned, value.previous].every((selection) => selection === undefined || isSelection(selection))
  );
}

/** A mistyped key would otherwise read as "not pinned". */
function hasOnly(value: unknown, keys: readonly string[]): value is Record<string, unknown> {
  return isDocument(value) && Object.keys(value).every((key) => keys.includes(key));
}

function isVersion(value: unknown): boolean {
  return typeof value === "string" && VERSION.test(value);
}
