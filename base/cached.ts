import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "./context.js";
import { shortHash } from "./short-hash.js";
import { STATE_FORMAT, writeState } from "./state-file.js";

/**
 * Keeps a fact that is slow to learn for as long as `fingerprint` stays the same. `name` is any text.
 * An `undefined` result is not kept, and a cache that cannot be read or written costs only time.
 */
export async function cached<T>(
  name: string,
  fingerprint: string,
  compute: () => Promise<T>,
  context: Context,
): Promise<T> {
  const path = factPath(name, context);
  try {
    const kept = JSON.parse(readFileSync(path, "utf8"));
    if (kept.format === STATE_FORMAT && kept.name === name && kept.fingerprint === fingerprint) return kept.value;
  } catch {}
  const value = await compute();
  try {
    if (value !== undefined) writeState(path, { name, fingerprint, value }, { mode: 0o600 });
  } catch {}
  return value;
}

export function forget(name: string, context: Context): void {
  rmSync(factPath(name, context), { force: true });
}

function factPath(name: string, { dirs }: Context): string {
  return join(dirs.cache, "facts", `${shortHash(name)}.json`);
}
