import { createHash } from "node:crypto";
import * as z from "zod";
import { identifier, packageName } from "../../agents/schema/fields.js";
import { isDocument } from "../../base/key-path.js";
import { isLock, type Lock } from "../store/lock/lock.js";
import { selectPackages } from "../store/lock/select.js";
import { isSelection, type Selection } from "../versions/pins.js";
import { parsePlatform } from "./platforms.js";

export const MANIFEST = "bundle.json";
export const MANIFEST_SUM = "bundle.json.sha256";
export const MOST_MANIFEST_BYTES = 32 * 2 ** 20;
const MOST_TREES = 1000;
const MOST_PLATFORMS = 16;

const pin = z.strictObject({
  id: identifier,
  package: packageName,
  selection: z.custom<Selection>(isSelection),
  pinnedBy: z.enum(["default", "operator"]),
});

const npmTree = z.strictObject({
  package: packageName,
  baselineSuffix: z.string().max(64).optional(),
  lock: z.custom<Lock>((data) => isDocument(data) && isLock(data)),
});

/** Without its address, which may hold a token: the other machine has that in its own descriptor. */
const download = z.strictObject({
  id: identifier,
  version: z.string().regex(/^\w[\w.+-]{0,127}$/),
  platform: z.string().max(40),
  integrity: z.string().regex(/^sha256-[A-Za-z0-9+/]{43}=$/),
});

export const manifestSchema = z.strictObject({
  platforms: z.array(z.string()).min(1).max(MOST_PLATFORMS),
  pins: z.array(pin).max(MOST_TREES),
  trees: z.array(npmTree).max(MOST_TREES),
  downloads: z.array(download).max(MOST_TREES * MOST_PLATFORMS),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type BundledTree = z.infer<typeof npmTree>;

/** What the lock needs on these platforms, or `undefined` if it lacks a platform package. */
export function tarballsOf({ lock, baselineSuffix }: BundledTree, platforms: readonly string[]): string[] | undefined {
  const chosen = platforms.map((name) => selectPackages(lock, { platform: parsePlatform(name), baselineSuffix }));
  if (chosen.some(({ gaps }) => gaps.length > 0)) return undefined;
  return [...new Set(chosen.flatMap(({ packages }) => packages.map(({ integrity }) => integrity)))];
}

export function entryName(integrity: string): string {
  return `tarballs/${sumOf(integrity)}`;
}

export function sumOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
