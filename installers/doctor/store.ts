import type { Context } from "../../base/context.js";
import { bytesAt } from "../../runtime/store/folders.js";
import { listTrees } from "../../runtime/store/inventory.js";
import { labelOf, storeFolder } from "../../runtime/store/layout.js";
import { verifyTree } from "../../runtime/store/verify.js";
import { counted, type Finding, ok, problem } from "./finding.js";

export async function checkStore(context: Context): Promise<Finding[]> {
  const trees = listTrees(context);
  const findings: Finding[] = [];
  for (const tree of trees) {
    const [first, ...others] = await verifyTree(tree, context);
    if (!first) continue;
    const message = `${first.file} is ${first.problem}${others.length > 0 ? `, and ${others.length} more` : ""}`;
    const topic = { area: "store", subject: labelOf(tree.spec) } as const;
    findings.push(problem(topic, "error", { code: "TREE_DAMAGED", message, hint: "Run `kandev agent repair`" }));
  }
  if (findings.length > 0) return findings;
  const size = trees.length > 0 ? `, intact, ${Math.ceil(bytesAt(storeFolder(context)) / 1e6)} MB` : "";
  return [ok({ area: "store" }, `${counted(trees.length, "tree")}${size}`)];
}
