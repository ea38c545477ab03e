import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setValueAt, valueAt } from "../../base/key-path.js";
import { removeTree } from "../../base/remove.js";
import { formatDocument, parseDocument } from "./documents.js";
import { addonsFolder } from "./extras/record.js";
import { readInHome, removeInHome, requireReadable, writeInHome } from "./home-files.js";
import {
  type HomeRecord,
  markOf,
  readHomeRecord,
  recordPath,
  seedKey,
  syncMarksPath,
  writeHomeRecord,
} from "./record.js";
import type { FileSeed, LaunchHome, TempFile, ValueSeed } from "./seed.js";

type Marks = Record<string, string>;

/** Makes the home and its temp folder, and brings our copies in line with the seed. Runs where the home lies. */
export async function prepareHome({ kind, name, path: home, temp, seed }: LaunchHome): Promise<void> {
  mkdirSync(temp, { recursive: true, mode: 0o700 });
  writeTempFiles(temp, seed.temp);
  if (kind === "host") return;

  const record = createHome(home, name);
  // Each step returns new marks, so they change only once its write has succeeded.
  let copied: Marks = record.copied;
  // What was copied before and is no longer in the seed is withdrawn.
  const earlier = Object.keys(copied).map((key): string[] => JSON.parse(key));
  const files = new Map<string, FileSeed | undefined>(
    earlier.flatMap(([path = "", part]) => (part === undefined ? [[path, undefined]] : [])),
  );
  const values = new Map<string, ValueSeed>();
  for (const [path = "", ...key] of earlier)
    if (key.length > 0) values.set(seedKey(path, key), { path, key, value: undefined });
  for (const file of seed.files) files.set(file.path, file);
  for (const value of seed.values) values.set(seedKey(value.path, value.key), value);

  try {
    for (const [path, file] of files) copied = placeFile(home, path, file, copied);
    for (const path of new Set([...values.values()].map((value) => value.path))) {
      copied = await placeValues(
        home,
        path,
        [...values.values()].filter((value) => value.path === path),
        copied,
      );
    }
  } finally {
    if (JSON.stringify(copied) !== JSON.stringify(record.copied)) writeHomeRecord(home, { name: record.name, copied });
  }
}

/** Makes the home if it is not there, and returns its record. */
export function createHome(home: string, name: string): HomeRecord {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  chmodSync(home, 0o700);
  const record = readHomeRecord(home);
  if (!record) writeHomeRecord(home, { name, copied: {} });
  return record ?? { name, copied: {} };
}

export function writeTempFiles(temp: string, files: readonly TempFile[]): void {
  for (const { path, content, executable, link } of files) {
    mkdirSync(dirname(join(temp, path)), { recursive: true });
    if (link) symlinkSync(content, join(temp, path), "junction");
    else writeFileSync(join(temp, path), content, { mode: executable ? 0o700 : 0o600, flag: "wx" });
  }
}

export function releaseHome({ kind, path, temp }: Pick<LaunchHome, "kind" | "path" | "temp">): void {
  removeTree(temp);
  if (kind === "temporary") deleteHome(path);
}

export function deleteHome(home: string): void {
  removeTree(home);
  removeTree(addonsFolder(home));
  for (const path of [syncMarksPath(home), recordPath(home)]) rmSync(path, { force: true });
}

/** Whether we may put `wanted` where `present` is: it is absent, or ours and unchanged. Updates the mark. */
function claim(key: string, present: unknown, wanted: unknown, copied: Marks): boolean {
  const [has, wants] = [markOf(present), markOf(wanted)];
  const ours = has === undefined || has === wants || has === copied[key];
  if (ours && wants) copied[key] = wants;
  else delete copied[key];
  return ours;
}

function placeFile(home: string, path: string, file: FileSeed | undefined, copied: Marks): Marks {
  const wanted = file?.base64;
  const present = readInHome(home, path)?.toString("base64");
  const marks = { ...copied };
  if (claim(seedKey(path), file?.enforced ? wanted : present, wanted, marks) && present !== wanted) {
    if (wanted === undefined) removeInHome(home, path);
    else writeInHome(home, path, Buffer.from(wanted, "base64"));
  }
  return marks;
}

async function placeValues(home: string, path: string, seeds: readonly ValueSeed[], copied: Marks): Promise<Marks> {
  const bytes = readInHome(home, path);
  if (!bytes) requireReadable(home, path);
  const document = bytes ? await parseDocument(bytes, join(home, path)) : {};
  const before = JSON.stringify(document);
  const marks = { ...copied };
  for (const { key, value, enforced } of seeds) {
    const present = valueAt(document, key);
    if (claim(seedKey(path, key), present, value, marks)) setValueAt(document, key, value);
    else if (enforced) setValueAt(document, key, restored(present, value));
  }
  if (JSON.stringify(document) !== before) writeInHome(home, path, await formatDocument(document, path));
  return marks;
}

/** Rules that were added in the home stay beside the user's. */
function restored(present: unknown, rules: unknown): unknown {
  if (!Array.isArray(present) || !Array.isArray(rules)) return rules;
  return [...new Map([...rules, ...present].map((rule) => [JSON.stringify(rule), rule])).values()];
}
