import type { Context } from "../../base/context.js";
import { readState, type StateKind } from "../../base/state-file.js";
import { buildOf, listingPath } from "./layout.js";
import { unlessCorrupt } from "./receipt.js";
import { digestOf, scanTree } from "./scan.js";
import type { Damage, Tree, TreeFile } from "./tree.js";

const listingFile: StateKind<TreeFile[]> = {
  what: "file list",
  remedy: "Run `kandev agent repair`",
  parse: ({ files }) => (Array.isArray(files) && files.every(Array.isArray) ? (files as never) : undefined),
};

/** Hashes every file, and names each one that differs from what was installed. */
export async function verifyTree(tree: Tree, context: Pick<Context, "signal" | "os">): Promise<Damage[]> {
  const found = await scanTree(tree.path, context.signal);
  if (digestOf(found) === tree.digest) return [];
  const listed = listedFiles(tree);
  // Without a sound list, all that is known is that something differs.
  if (!listed) return [{ file: ".", problem: "altered" }];

  const expected = new Map(listed.map((file) => [file[0], file]));
  const damage = found.flatMap((file): Damage[] => {
    const problem = compare(expected.get(file[0]), file, context.os);
    expected.delete(file[0]);
    return problem ? [{ file: file[0], problem }] : [];
  });
  for (const file of expected.keys()) damage.push({ file, problem: "missing" });
  return damage.sort((left, right) => (left.file < right.file ? -1 : 1));
}

/** The files as they were installed, if the list itself is sound. */
export function listedFiles(tree: Tree): TreeFile[] | undefined {
  const listed = unlessCorrupt(() => readState(listingPath(buildOf(tree.path)), listingFile));
  return listed && digestOf(listed) === tree.digest ? listed : undefined;
}

function compare(expected: TreeFile | undefined, [, kind, , content]: TreeFile, os: string): Damage["problem"] | false {
  if (!expected) return "added";
  if (content !== expected[3] || (kind === "link") !== (expected[1] === "link")) return "altered";
  if (kind === expected[1] || os === "win32") return false;
  return kind === "file" ? "not executable" : "altered";
}
