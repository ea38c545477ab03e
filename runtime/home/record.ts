import { isDocument } from "../../base/key-path.js";
import { shortHash } from "../../base/short-hash.js";
import { readState, writeState } from "../../base/state-file.js";

/** What we know of a home. It lies beside the home, where a confined agent cannot write. */
export interface HomeRecord {
  readonly name: string;
  /** A mark of each thing that we put there, by `seedKey`. Whatever no longer has its mark is the agent's own. */
  readonly copied: Readonly<Record<string, string>>;
}

export function recordPath(home: string): string {
  return `${home}.json`;
}

/** What `home sync` has copied. A launch withdraws whatever is in `copied` and not in its seed, so this lies apart. */
export function syncMarksPath(home: string): string {
  return `${home}.synced.json`;
}

export function readHomeRecord(home: string): HomeRecord | undefined {
  return readState(recordPath(home), {
    what: "home record",
    remedy: "Delete that file; the home keeps its logins and sessions",
    parse: ({ name, copied }) =>
      typeof name === "string" && isDocument(copied) ? ({ name, copied } as HomeRecord) : undefined,
  });
}

export function writeHomeRecord(home: string, record: HomeRecord): void {
  writeState(recordPath(home), record, { mode: 0o600 });
}

export function seedKey(path: string, key: readonly string[] = []): string {
  return JSON.stringify([path, ...key]);
}

export function markOf(value: unknown): string | undefined {
  return value === undefined ? undefined : shortHash(JSON.stringify(value));
}
