import { readdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../../base/errors.js";
import { ifPresent, makeFolders } from "../../base/files.js";
import { ownedName, ownerState } from "./owner.js";

const HEARTBEAT_MS = 1000;
const SILENCE_MS = 10_000;
const POLL_MS = 40;

export type Release = () => void;

/**
 * Waits until no other process holds the folder at `path`. A dead holder is passed over at once and a paused one
 * after ten seconds, so two can hold it: it saves work, and must not be what makes that work correct.
 */
export async function takeTurn(path: string, signal?: AbortSignal, onWait?: () => void): Promise<Release> {
  // Fails where no turn could ever be taken, such as below a broken link.
  makeFolders(dirname(dirname(path)));
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    const release = tryTurn(path);
    if (release) return release;
    if (attempt === 0) onWait?.();
    await sleep(POLL_MS);
  }
}

/** The folder holds one name, its holder's, so removing a dead holder can never remove a successor. */
export function tryTurn(path: string): Release | undefined {
  for (const holder of ifPresent(() => readdirSync(path)) ?? []) {
    const beat = statSync(join(path, holder), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (ownerState(holder) !== "dead" && Math.abs(Date.now() - beat) < SILENCE_MS) return undefined;
    leave(path, holder);
  }
  const name = ownedName();
  const draft = join(dirname(path), name);
  try {
    makeFolders(join(draft, name));
    removeIfEmpty(path);
    renameSync(draft, path);
  } catch (error) {
    const drafted = ifPresent(() => statSync(draft));
    rmSync(draft, { recursive: true, force: true });
    // Windows says EPERM when the folder is taken; ENOENT is a prune removing the parent.
    if (hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT") || (drafted && hasCode(error, "EPERM"))) return undefined;
    throw error;
  }
  const heartbeat = setInterval(
    () => quietly(() => utimesSync(join(path, name), new Date(), new Date())),
    HEARTBEAT_MS,
  );
  heartbeat.unref();
  return () => {
    clearInterval(heartbeat);
    quietly(() => leave(path, name));
  };
}

export function removeIfEmpty(folder: string): void {
  quietly(() => rmdirSync(folder));
}

function leave(path: string, holder: string): void {
  rmSync(join(path, holder), { recursive: true, force: true });
  removeIfEmpty(path);
}

function quietly(action: () => void): void {
  try {
    action();
  } catch {
    // Someone else got there first.
  }
}
