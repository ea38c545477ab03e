import { dirname, join } from "node:path";
import type { Context } from "../../base/context.js";
import { platformName } from "../../base/platform.js";
import { shortHash } from "../../base/short-hash.js";
import type { TreeSpec } from "./tree.js";

/*
 * <data>/store/v1/<entry>/current.json      the receipt; renaming it into place publishes a build
 *                         turn/             who is building
 *                         <build>/build.json, files.json, tree/
 */

export type Place = Pick<Context, "dirs">;

export const storeFolder = ({ dirs }: Place): string => join(dirs.data, "store", "v1");
export const tarballFolder = ({ dirs }: Place): string => join(dirs.cache, "tarballs", "v1");
export const partialFolder = (place: Place): string => join(tarballFolder(place), "partial");
export const checkedFolder = ({ dirs }: Place): string => join(dirs.cache, "checked", "v1");
export const primedFolder = ({ dirs }: Place): string => join(dirs.cache, "primed", "v1");

export const receiptPath = (entry: string): string => join(entry, "current.json");
export const turnPath = (entry: string): string => join(entry, "turn");
export const treePath = (build: string): string => join(build, "tree");
export const buildOf = (tree: string): string => dirname(tree);
/** Written first: what the build needs kept. */
export const notesPath = (build: string): string => join(build, "build.json");
/** Written last: a build without it is unfinished. */
export const listingPath = (build: string): string => join(build, "files.json");

export function labelOf({ package: name, version }: Pick<TreeSpec, "package" | "version">): string {
  return `${name}@${version}`;
}

export function entryFolder(spec: TreeSpec, place: Place): string {
  return join(storeFolder(place), fileName(`${labelOf(spec)}_${platformName(spec.platform)}`, keyOf(spec)));
}

/** Equal for specs that give the same tree. */
export function keyOf(spec: TreeSpec): string {
  // Only a package with a variant for them makes old processors differ.
  const baseline = spec.source === "npm" && spec.baselineSuffix && spec.platform.baseline;
  return canonical({ ...spec, platform: { ...spec.platform, baseline } });
}

/** JSON with sorted keys, in which a field that is false or empty counts as absent. */
export function canonical(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => [key, canonical(field || "")] as const);
  const given = fields.filter(([, field]) => field !== '""' && field !== "[]" && field !== "{}");
  return `{${given.map(([key, field]) => `"${key}":${field}`).sort()}}`;
}

/** A name that people can read and every file system accepts, made unique by a hash of `key`. */
export function fileName(label: string, key: string): string {
  const readable = label.replace(/^@/, "").replace(/[^\w@.-]/g, "+");
  return `${readable.slice(0, 120)}_${shortHash(key).slice(-8)}`;
}
