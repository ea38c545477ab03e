import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, warn } from "../../../base/context.js";
import { hasCode, messageOf } from "../../../base/errors.js";
import { ifPresent, writeAtomically } from "../../../base/files.js";
import { shippedFile } from "../../../base/package-root.js";
import { quote } from "../../../base/shell-quote.js";
import { parseState, STATE_FORMAT } from "../../../base/state-file.js";
import { canonical, fileName, labelOf, type Place } from "../layout.js";
import { isLock, type Lock, type LockSpec, rootsOf } from "./lock.js";

export function lockName(spec: LockSpec): string {
  return `${fileName(labelOf(spec), identity({ roots: rootsOf(spec), omitPeers: spec.omitPeers }))}.json`;
}

export function lockPath(spec: LockSpec, { dirs }: Place): string {
  return join(dirs.data, "locks", "v1", lockName(spec));
}

/** The lock that this machine installed from, or else the shipped one. */
export function readLock(spec: LockSpec, context: Context): Lock | undefined {
  const path = lockPath(spec, context);
  try {
    return readLockAt(path, spec, `Run \`rm ${quote(path)}\`, and the version is locked anew`) ?? readShippedLock(spec);
  } catch (error) {
    const shipped = hasCode(error, "STATE_CORRUPT") && readShippedLock(spec);
    if (!shipped) throw error;
    warn(context, `${messageOf(error)}; using the shipped lock`);
    return shipped;
  }
}

export function readShippedLock(spec: LockSpec): Lock | undefined {
  return readLockAt(shippedFile("locks", lockName(spec)), spec, "Install kandev-agent-registry again");
}

export function writeLock(spec: LockSpec, lock: Lock, place: Place): void {
  writeAtomically(lockPath(spec, place), formatLock(lock), { durable: true });
}

/** Reads what `formatLock` wrote for this spec. `source` names the file in errors. */
export function parseLock(bytes: Uint8Array, spec: LockSpec, source: string, remedy = "Make the file again"): Lock {
  const wanted = identity({ roots: rootsOf(spec), omitPeers: spec.omitPeers });
  const parse = (data: object): Lock | undefined => (isLock(data) && identity(data) === wanted ? data : undefined);
  return parseState(bytes, source, { what: "lock", remedy, parse });
}

/** A line for each package, so that an update reads well as a diff. */
export function formatLock({ roots, omitPeers, packages }: Lock): string {
  const head = JSON.stringify({ format: STATE_FORMAT, roots, omitPeers }).slice(0, -1);
  const lines = Object.entries(packages).map(([folder, entry]) => `${JSON.stringify(folder)}:${JSON.stringify(entry)}`);
  return `${head},"packages":{\n${lines.sort().join(",\n")}\n}}\n`;
}

function readLockAt(path: string, spec: LockSpec, remedy: string): Lock | undefined {
  const bytes = ifPresent(() => readFileSync(path));
  return bytes && parseLock(bytes, spec, path, remedy);
}

function identity({ roots, omitPeers }: Omit<Lock, "packages">): string {
  return canonical({ roots, omitPeers });
}
