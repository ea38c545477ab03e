import { linkSync } from "node:fs";
import { posix } from "node:path";
import { buildOf } from "../layout.js";
import type { Wanted } from "../lock/select.js";
import { readNotes } from "../notes.js";
import { unlessCorrupt } from "../receipt.js";
import type { Damage, Tree, TreeFile } from "../tree.js";
import { listedFiles } from "../verify.js";
import { Writer } from "./writer.js";

/** A tree of which every file has just been hashed. */
export interface Wreck {
  readonly tree: Tree;
  readonly damage: readonly Damage[];
}

/** Links the wreck's intact files into the new tree, and returns the packages that have others. */
export function salvage({ tree, damage }: Wreck, packages: readonly Wanted[], into: Writer): readonly Wanted[] {
  const builtFrom = new Set(unlessCorrupt(() => readNotes(buildOf(tree.path)))?.tarballs);
  const listed = listedFiles(tree);
  if (!listed || !packages.every(({ integrity }) => builtFrom.has(integrity))) return packages;

  const filesOf = new Map(packages.map(({ location }) => [location, [] as TreeFile[]]));
  for (const file of listed.filter(([, kind]) => kind !== "link")) {
    let folder = file[0];
    while (folder !== "." && !filesOf.has(folder)) folder = posix.dirname(folder);
    filesOf.get(folder)?.push(file);
  }
  const damaged = new Set(damage.map(({ file }) => file));
  return packages.filter(({ location }) => {
    const files = filesOf.get(location) ?? [];
    const intact = files.filter(([path]) => !damaged.has(path));
    return !linkAll(intact, tree.path, into) || files.length === 0 || intact.length < files.length;
  });
}

function linkAll(files: readonly TreeFile[], from: string, into: Writer): boolean {
  const writer = new Writer(into.root, into.what);
  try {
    for (const file of files) {
      writer.prepare(file[0]);
      linkSync(`${from}/${file[0]}`, `${into.root}/${file[0]}`);
      writer.files.set(file[0], file);
    }
  } catch {
    // The disk has no hard links, or a prune has taken the wreck.
    writer.undo();
    return false;
  }
  for (const file of files) into.files.set(file[0], file);
  return true;
}
