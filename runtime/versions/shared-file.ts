import { closeSync, fsyncSync, openSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hasCode } from "../../base/errors.js";
import { ifPresent, makeFolders, randomId } from "../../base/files.js";
import { STATE_FORMAT } from "../../base/state-file.js";
import { sleep } from "../../base/wait.js";

const LONGEST_PAUSE_MS = 500;

/**
 * Rewrites a state file that other processes rewrite too, and loses no change. `next` reads the file and returns its
 * new content; it may be called several times.
 *
 * There is no lock to wait for or to lose. A writer makes its draft, deletes every other draft, and only then reads.
 * So a rival has either finished before the read, or finds its draft gone when it comes to rename it and starts again.
 */
export async function rewriteShared(file: string, next: () => object, signal?: AbortSignal): Promise<void> {
  // The file may be a link into a repository of dotfiles.
  const path = ifPresent(() => realpathSync(file)) ?? file;
  for (let attempt = 0; !tryRewrite(path, next); attempt++) {
    await sleep(Math.random() * Math.min(10 * 2 ** attempt, LONGEST_PAUSE_MS));
    signal?.throwIfAborted();
  }
}

function tryRewrite(path: string, next: () => object): boolean {
  const folder = dirname(path);
  const prefix = `.${basename(path)}.draft-`;
  const own = prefix + randomId();
  makeFolders(folder);
  const draft = openSync(join(folder, own), "wx", 0o644);
  try {
    try {
      const rivals = readdirSync(folder).filter((name) => name.startsWith(prefix) && name !== own);
      for (const name of rivals) rmSync(join(folder, name), { force: true });
      writeFileSync(draft, `${JSON.stringify({ format: STATE_FORMAT, ...next() }, null, 2)}\n`);
      fsyncSync(draft);
    } finally {
      closeSync(draft);
    }
    renameSync(join(folder, own), path);
    return true;
  } catch (error) {
    rmSync(join(folder, own), { force: true });
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}
