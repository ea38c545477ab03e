// The store as a process of its own: driver <ensure | repair | prune> <spec>
import { readContext } from "../../../base/context.js";
import { ensureTree } from "../../../runtime/store/ensure.js";
import { repairTree } from "../../../runtime/store/repair.js";

async function main(operation: string, spec: any) {
  const context = readContext();
  if (process.env.DRIVER_UNPRIVILEGED && process.getuid?.() === 0) {
    // Root ignores permissions, and the other user may not be able to read our modules.
    await Promise.all([import("../../../runtime/store/install.js"), import("../../../runtime/store/recheck.js")]);
    process.setuid?.(65534);
  }
  if (operation !== "prune") return (operation === "repair" ? repairTree : ensureTree)(spec, context);
  const { pruneStore } = await import("../../../runtime/store/prune.js");
  return pruneStore({ keep: (tree) => tree.spec.version === spec.version, inUse: [] }, context);
}

main(process.argv[2]!, JSON.parse(process.argv[3]!)).then(
  (result) => console.log(JSON.stringify(result)),
  (error) => console.log(JSON.stringify({ code: error.code ?? "UNEXPECTED", message: error.message })),
);
