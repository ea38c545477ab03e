import type { AgentReference } from "../../agents/lookup.js";
import { announce, type Context, warn } from "../../base/context.js";
import { messageOf } from "../../base/errors.js";
import { ensureTree } from "../store/ensure.js";
import { labelOf } from "../store/layout.js";
import { repairTree } from "../store/repair.js";
import { check, isThere, reportOn, type Subject, subjectsOf, type TreeReport } from "./check.js";
import { afterInstall, tidy } from "./tidy.js";

export interface Repair extends TreeReport {
  /** `damage` is what was found, and `path` is where the tree is now. */
  readonly action: "none" | "rebuilt" | "installed";
}

export interface RepairResult {
  readonly trees: readonly Repair[];
}

/** A named agent that is not installed gets installed. One tree's failure is thrown once the others are done. */
export async function repair(agent: AgentReference | undefined, context: Context): Promise<RepairResult> {
  const trees: Repair[] = [];
  const failures: unknown[] = [];
  const subjects = await subjectsOf(agent, context);
  for (const subject of subjects.filter((one) => agent !== undefined || isThere(one, context))) {
    try {
      trees.push(await mend(subject, context));
    } catch (error) {
      context.signal?.throwIfAborted();
      if (failures.push(error) > 1) warn(context, `${labelOf(subject.spec)} was not repaired: ${messageOf(error)}`);
    }
  }
  if (trees.some(({ action }) => action === "rebuilt")) await tidy(undefined, context);
  if (failures.length > 0) throw failures[0];
  return { trees };
}

async function mend(subject: Subject, context: Context): Promise<Repair> {
  const { owner, spec } = subject;
  if (owner && !isThere(subject, context)) {
    const tree = await ensureTree(spec, context);
    await afterInstall(owner, spec, context);
    return { ...reportOn({ ...subject, tree }, []), action: "installed" };
  }
  const report = await check(subject, context);
  if (report.damage.length === 0) return { ...report, action: "none" };
  const wreck = subject.tree && { tree: subject.tree, damage: report.damage };
  announce(context, `Rebuilding ${labelOf(spec)}`);
  return { ...report, path: (await repairTree(spec, context, wreck)).path, action: "rebuilt" };
}
