import { basename, join } from "node:path";
import { hasCode } from "../../base/errors.js";
import { readState, type StateKind, writeState } from "../../base/state-file.js";
import { buildOf, receiptPath, treePath } from "./layout.js";
import type { Tree } from "./tree.js";

/** It names the build and not its path, so that a store can be moved. */
type Receipt = Omit<Tree, "path"> & { readonly build: string };

const receiptFile: StateKind<Receipt> = {
  what: "receipt",
  remedy: "Run `kandev agent repair`",
  parse: (data) => {
    const { build, digest, spec, programs, watched } = data as Receipt;
    const texts = [build, digest, spec.package, spec.version, spec.platform.os, programs.main?.file];
    const whole = texts.every((text) => typeof text === "string") && watched?.every(([path]) => path.length > 0);
    return whole && /^[\w-]+$/.test(build) && /^[0-9a-f]{32}$/.test(digest) ? (data as Receipt) : undefined;
  },
};

/** The tree that an entry has published. One whose receipt is damaged counts as not installed, and is built anew. */
export function readPublished(entry: string): Tree | undefined {
  const receipt = unlessCorrupt(() => readState(receiptPath(entry), receiptFile));
  if (!receipt) return undefined;
  const { build, ...tree } = receipt;
  return { ...tree, path: treePath(join(entry, build)) };
}

export function publish(entry: string, { path, ...tree }: Tree): void {
  // An address may carry a password, or a signature in its query.
  const isPrivate = tree.spec.source === "archive" && /\/\/[^/]*@|\?/.test(tree.spec.url);
  writeState(receiptPath(entry), { build: basename(buildOf(path)), ...tree }, isPrivate ? { mode: 0o600 } : {});
}

/** For stored files that can be made again. A newer format remains an error. */
export function unlessCorrupt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "STATE_CORRUPT")) return undefined;
    throw error;
  }
}
