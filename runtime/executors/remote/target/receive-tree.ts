import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import type { Readable } from "node:stream";
import { UnpackSync } from "tar/unpack";
import { AgentError, hasCode } from "../../../../base/errors.js";
import { ifPresent, randomId } from "../../../../base/files.js";
import { removeTree } from "../../../../base/remove.js";
import { digestTree } from "../../../store/scan.js";
import type { LaunchPlan } from "../../plan.js";
import { looksIntact, writeReceipt } from "./receipt.js";
import type { TreeMount } from "./trees.js";

/** Unpacks aside, checks every file against the digest, and publishes by one rename. */
export async function receiveTree(archive: Readable, { target, digest }: TreeMount, plan: LaunchPlan): Promise<void> {
  const draft = `${target}.${randomId()}.draft`;
  mkdirSync(draft, { recursive: true });
  try {
    await unpack(archive, draft);
    if (!(await holdsDigest(draft, digest))) {
      throw new AgentError({
        code: "TREE_DAMAGED",
        message: `The files of ${plan.agent} that arrived differ from those that were installed`,
        hint: `Run \`kandev agent repair ${plan.agent}\``,
      });
    }
    const watched = programsIn(draft, target, plan);
    // A whole one that has come meanwhile is another launch's, and may be running by now.
    const occupied = existsSync(target);
    if (looksIntact(target)) return;
    if (occupied) ifPresent(() => renameSync(target, `${draft}.old`));
    writeReceipt(target, draft, watched);
    renameSync(draft, target);
  } catch (error) {
    if (!hasCode(error, "ENOTEMPTY", "EEXIST") || !existsSync(target)) throw error;
  } finally {
    for (const folder of [draft, `${draft}.old`]) removeTree(folder);
  }
}

export async function holdsDigest(folder: string, digest: string): Promise<boolean> {
  return (await digestTree(folder).catch(() => undefined)) === digest;
}

async function unpack(archive: Readable, folder: string): Promise<void> {
  let failure: unknown;
  const files = new UnpackSync({ cwd: folder, strict: true, preserveOwner: false, noMtime: true });
  files.on("error", (error: unknown) => {
    failure ??= error;
  });
  for await (const chunk of archive) {
    files.write(chunk);
    if (failure) throw failure;
  }
  files.end();
  if (failure) throw failure;
}

/** What the cheap check is to watch: every executable, and each file that the plan names. */
function programsIn(draft: string, target: string, { argv, env }: LaunchPlan): string[] {
  const named = new Set([...argv, ...Object.values(env)]);
  return readdirSync(draft, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(draft, join(entry.parentPath, entry.name)))
    .filter((file) => named.has(join(target, file)) || lstatSync(join(draft, file)).mode & 0o100);
}
