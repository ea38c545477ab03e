import { chmodSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../base/context.js";
import { removeTree } from "../../base/remove.js";
import { within } from "../../base/wait.js";
import { splitLines } from "../acp/lines.js";
import { formatLine, parseLine } from "../acp/messages.js";
import type { PlannedLaunch } from "./plan-launch.js";
import { PRELOAD } from "./primed-cache.js";
import { type Attempt, startAttempt } from "./start.js";

const ANSWER_MS = 15_000;
const SESSION_MS = 3000;
const ABANDONED_MS = 60_000;

const ENABLE = 'const cache = require("node:module");\ncache.enableCompileCache(__dirname);\n';
/** An adapter may kill its helper, which would then save nothing. */
const SAVE_OFTEN = "setInterval(() => cache.flushCompileCache(), 100).unref();\n";

/** Fills a tree's shared cache by one handshake in a throw-away home. If that fails, launches are only slower. */
export async function primeCache({ request, tree }: PlannedLaunch, folder: string, caller: Context): Promise<void> {
  const context = { ...caller, onProgress: undefined };
  const draft = `${folder}.draft`;
  if (!claim(draft)) return;
  try {
    writeFileSync(join(draft, PRELOAD), ENABLE + SAVE_OFTEN);
    const options = {
      ...request.options,
      args: undefined,
      mounts: undefined,
      version: request.options.version && tree?.spec.version,
    };
    const attempt = await startAttempt(
      { descriptor: request.descriptor, options, purpose: "prime", draftCache: draft },
      context,
    );
    const answered = await shakeHands(attempt).finally(attempt.finish);
    if (!answered || attempt.planned.tree?.digest !== tree?.digest) throw new Error("The cache is incomplete");
    removeTree(join(draft, PRELOAD));
    writeFileSync(join(draft, PRELOAD), ENABLE, { flag: "wx" });
    makeReadOnly(draft);
    renameSync(draft, folder);
  } catch {
    removeTree(draft);
  }
}

/** Of many first launches, one primes. */
function claim(draft: string): boolean {
  try {
    mkdirSync(dirname(draft), { recursive: true });
    if (Date.now() - (statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_MS)
      removeTree(draft);
    mkdirSync(draft);
    return true;
  } catch {
    return false;
  }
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
