import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../base/context.js";
import { writeAtomically } from "../../base/files.js";
import { removeTree } from "../../base/remove.js";
import { within } from "../../base/wait.js";
import { splitLines } from "../acp/lines.js";
import { formatLine, parseLine } from "../acp/messages.js";
import type { PlannedLaunch } from "./plan-launch.js";
import { launchPreload, primingPreload, SAVE_SIGN } from "./preloads.js";
import { PRELOAD, PRIMING_PRELOAD } from "./primed-cache.js";
import { type Attempt, startAttempt } from "./start.js";

const ANSWER_MS = 15_000;
const SESSION_MS = 3000;
const ABANDONED_MS = 60_000;

/**
 * Fills a tree's shared cache by one handshake in a throw-away home. If that fails, launches are only slower. The
 * folder is filled in place, since Node finds compiled code by its file's path; launches use it once it has `PRELOAD`.
 */
export async function primeCache({ request, tree }: PlannedLaunch, folder: string, caller: Context): Promise<void> {
  const context = { ...caller, onProgress: undefined };
  if (!claim(folder)) return;
  try {
    writeFileSync(join(folder, PRIMING_PRELOAD), primingPreload);
    for (const name of request.descriptor.env?.tempCaches ?? []) mkdirSync(join(folder, name), { recursive: true });
    const options = {
      ...request.options,
      args: undefined,
      mounts: undefined,
      version: request.options.version && tree?.spec.version,
    };
    const attempt = await startAttempt(
      { descriptor: request.descriptor, options, purpose: "prime", draftCache: folder },
      context,
    );
    const answered = await shakeHands(attempt)
      .finally(() => writeAtomically(join(folder, SAVE_SIGN), ""))
      .finally(attempt.finish);
    if (!answered || attempt.planned.tree?.digest !== tree?.digest) throw new Error("The cache is incomplete");
    for (const name of [PRIMING_PRELOAD, SAVE_SIGN]) rmSync(join(folder, name));
    writeAtomically(join(folder, PRELOAD), launchPreload);
    makeReadOnly(folder);
  } catch {
    discard(folder);
  }
}

/** Of many first launches, one primes. */
function claim(folder: string): boolean {
  try {
    mkdirSync(dirname(folder), { recursive: true });
    const touched = statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    if (touched !== undefined && Date.now() - touched > ABANDONED_MS) discard(folder);
    mkdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** Spares a cache that another launcher has finished meanwhile. */
function discard(folder: string): void {
  if (!existsSync(join(folder, PRELOAD))) removeTree(folder);
}

async function shakeHands({ process: { pipes, exited }, planned }: Attempt): Promise<boolean> {
  if (!pipes) return false;
  const waiting = new Map<unknown, (answered: true) => void>();
  const lines = splitLines(2 ** 24, (line) => {
    for (const message of [parseLine(line) ?? []].flat()) if (!("method" in message)) waiting.get(message.id)?.(true);
  });
  pipes.stdout.on("data", lines.push);
  pipes.stderr.resume();
  const ask = (id: number, method: string, params: object, limit: number): Promise<boolean | undefined> => {
    pipes.stdin.write(formatLine({ jsonrpc: "2.0", id, method, params }));
    return within(
      limit,
      Promise.race([new Promise<true>((resolve) => waiting.set(id, resolve)), exited.then(() => false)]),
    );
  };
  if (!(await ask(1, "initialize", { protocolVersion: 1, clientCapabilities: {} }, ANSWER_MS))) return false;
  await ask(2, "session/new", { cwd: planned.plan.cwd, mcpServers: [] }, SESSION_MS);
  return true;
}

function makeReadOnly(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) makeReadOnly(path);
    else if (entry.isFile()) chmodSync(path, statSync(path).mode & 0o555);
  }
  chmodSync(folder, 0o555);
}
