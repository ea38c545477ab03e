import { createHash } from "node:crypto";
import { announce, type Context } from "../../base/context.js";
import { AgentError, hasCode, messageOf } from "../../base/errors.js";
import { parseState } from "../../base/state-file.js";
import { canonical, labelOf } from "../store/layout.js";
import { type LockSpec, rootsOf } from "../store/lock/lock.js";
import { type Extent, extentBlocks, indexEntries, invalidBundle, readExtent, tooLarge } from "./archive.js";
import * as format from "./manifest.js";
import { parsePlatform } from "./platforms.js";

/** A bundle of which every byte that will be used has been checked. */
export interface Bundle extends Omit<format.Manifest, "trees"> {
  readonly trees: readonly (format.BundledTree & { readonly spec: LockSpec; readonly tarballs: readonly string[] })[];
  /** By integrity. */
  readonly tarballs: ReadonlyMap<string, Extent>;
}

export async function openBundle(file: number, path: string, context: Context): Promise<Bundle> {
  const entries = indexEntries(file, path);
  const manifest = readManifest(file, entries, path);
  const trees = treesOf(manifest, path);
  const locked = new Set(trees.map(({ lock }) => canonical(lock.roots)));
  const unlocked = manifest.pins.find(
    (pin) => !locked.has(canonical(rootsOf({ package: pin.package, ...pin.selection }))),
  );
  if (unlocked) throw invalidBundle(path, `it pins ${unlocked.id} and has no lock for it`);
  if (new Set(manifest.pins.map(({ id }) => id)).size < manifest.pins.length) {
    throw invalidBundle(path, "it pins an agent twice");
  }

  const needed = [
    ...trees.flatMap(({ spec, tarballs }) => tarballs.map((integrity) => [integrity, labelOf(spec)] as const)),
    ...manifest.downloads.map(({ id, version, integrity }) => [integrity, `${id}@${version}`] as const),
  ];
  const tarballs = new Map<string, Extent>();
  announce(context, `Checking ${path}`);
  for (const [integrity, label] of new Map(needed)) {
    const extent = entries.get(format.entryName(integrity));
    if (!extent) throw invalidBundle(path, `a tarball of ${label} is missing`);
    const [algorithm = ""] = integrity.split("-");
    const sum = createHash(algorithm);
    for await (const block of extentBlocks(file, extent, context.signal)) sum.update(block);
    if (`${algorithm}-${sum.digest("base64")}` !== integrity) {
      const message = `A tarball of ${label} in ${path} does not match its checksum ${integrity}`;
      throw new AgentError({ code: "INTEGRITY_MISMATCH", message, hint: "Copy the bundle again, or export it anew" });
    }
    tarballs.set(integrity, extent);
  }
  if (entries.size !== tarballs.size + 2) throw invalidBundle(path, "it has entries that its manifest does not name");
  return { ...manifest, trees, tarballs };
}

function readManifest(file: number, entries: ReadonlyMap<string, Extent>, path: string): format.Manifest {
  const [text, sum] = [entries.get(format.MANIFEST), entries.get(format.MANIFEST_SUM)];
  if (!text) throw invalidBundle(path, `it has no ${format.MANIFEST}`);
  if (text.size > format.MOST_MANIFEST_BYTES) {
    throw tooLarge(path, `has a manifest of ${text.size} bytes, and the limit is ${format.MOST_MANIFEST_BYTES}`);
  }
  const bytes = readExtent(file, text);
  const expected = format.sumOf(bytes);
  if (sum?.size !== expected.length || readExtent(file, sum).toString() !== expected) {
    throw invalidBundle(path, `${format.MANIFEST} does not match its checksum`);
  }
  try {
    return parseState(bytes, path, { what: "bundle", remedy: "", parse: (data) => format.manifestSchema.parse(data) });
  } catch (error) {
    throw hasCode(error, "STATE_CORRUPT") ? invalidBundle(path, `${format.MANIFEST} is not valid`) : error;
  }
}

function treesOf({ trees, platforms, downloads }: format.Manifest, path: string): Bundle["trees"] {
  try {
    for (const name of [...platforms, ...downloads.map(({ platform }) => platform)]) parsePlatform(name);
    return trees.map((tree) => {
      const { [tree.package]: version, ...companions } = tree.lock.roots;
      const tarballs = format.tarballsOf(tree, platforms);
      if (typeof version !== "string" || !tarballs) throw new Error(`the lock of ${tree.package} is incomplete`);
      return {
        ...tree,
        tarballs,
        spec: { package: tree.package, version, companions, omitPeers: tree.lock.omitPeers },
      };
    });
  } catch (error) {
    throw invalidBundle(path, messageOf(error));
  }
}
