import { join } from "node:path";
import type { Context } from "../../base/context.js";
import { readState, type StateKind, writeState } from "../../base/state-file.js";
import { childrenOf } from "../store/folders.js";
import { fileName, labelOf } from "../store/layout.js";
import { ownedName } from "../store/owner.js";
import { unlessCorrupt } from "../store/receipt.js";
import type { Release } from "./wanted.js";

/** Tarballs that a bundle brought. No tree needs them before its first launch, and they cannot be fetched again. */
export interface Imported extends Release {
  readonly tarballs: readonly string[];
  /** The process that imported them, which may not have written its pins yet. */
  readonly importer: string;
}

const importFile: StateKind<Imported> = {
  what: "import record",
  remedy: "Delete it, and import the bundle again",
  parse: (data) => {
    const { package: name, version, importer, tarballs } = data as unknown as Imported;
    return [name, version, importer, ...tarballs].every((text) => typeof text === "string")
      ? { package: name, version, importer, tarballs }
      : undefined;
  },
};

export function recordImport(release: Release, tarballs: readonly string[], context: Context): void {
  const label = labelOf(release);
  const path = join(folderOf(context), `${fileName(label, label)}.json`);
  const earlier = unlessCorrupt(() => readState(path, importFile))?.tarballs ?? [];
  const all = [...new Set([...earlier, ...tarballs])];
  const record: Imported = { package: release.package, version: release.version, importer: ownedName(), tarballs: all };
  writeState(path, record, { durable: true });
}

export function readImports(context: Context): (Imported & { readonly path: string })[] {
  return childrenOf(folderOf(context)).flatMap((path) => {
    const record = path.endsWith(".json") && readState(path, { ...importFile, remedy: `Delete ${path}` });
    return record ? { ...record, path } : [];
  });
}

function folderOf({ dirs }: Context): string {
  return join(dirs.data, "imported", "v1");
}
