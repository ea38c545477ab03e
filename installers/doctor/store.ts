import prettyBytes from "pretty-bytes";
import type { Context } from "../../base/context.js";
import { verify } from "../../runtime/maintenance/check.js";
import { bytesAt } from "../../runtime/store/folders.js";
import { labelOf, storeFolder } from "../../runtime/store/layout.js";
import { counted, type Finding, ok, problem } from "./finding.js";

export async function checkStore(context: Context): Promise<Finding[]> {
  const { trees } = await verify(undefined, { ...context, onProgress: undefined });
  const findings = trees.flatMap(({ damage: [first, ...others], ...tree }) => {
    if (!first) return [];
    const what = first.file === "." ? "Its records are damaged" : `${first.file} is ${first.problem}`;
    const message = `${what}${others.length > 0 ? `, and ${others.length} more` : ""}`;
    const topic = { area: "store", subject: labelOf(tree) } as const;
    return problem(topic, "error", { code: "TREE_DAMAGED", message, hint: "Run `kandev agent repair`" });
  });
  if (findings.length > 0) return findings;
  const size = trees.length > 0 ? `, intact, ${prettyBytes(bytesAt(storeFolder(context)))}` : "";
  return [ok({ area: "store" }, `${counted(trees.length, "tree")}${size}`)];
}
