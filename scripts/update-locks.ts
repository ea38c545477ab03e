// Gives every default pin a lock in locks/, and removes the locks of former pins. A lock that is there stays as it
// is, since a pin fixes the whole tree: delete one to have it resolved anew.
import { readdirSync, rmSync } from "node:fs";
import { builtInAddons } from "../agents/addons.js";
import { builtInAgents } from "../agents/catalog.js";
import { shippedVersion } from "../agents/shipped-versions.js";
import { type Context, readContext } from "../base/context.js";
import { hasCode, messageOf } from "../base/errors.js";
import { writeAtomically } from "../base/files.js";
import { shippedFile } from "../base/package-root.js";
import { hostPlatform } from "../base/platform.js";
import { addonSpec } from "../runtime/addon-spec.js";
import { labelOf } from "../runtime/store/layout.js";
import { formatLock, lockName, readShippedLock } from "../runtime/store/lock/files.js";
import { resolveLock } from "../runtime/store/lock/resolve.js";
import { treeSpec } from "../runtime/tree-spec.js";

const context: Context = {
  ...readContext(),
  onProgress: (event) => event.type === "warning" && console.error(`  ${event.message}`),
};
const specs = builtInAgents.flatMap((descriptor) => {
  const version = descriptor.adapter && shippedVersion(descriptor.adapter);
  return version ? [treeSpec(descriptor, version, hostPlatform(context))] : [];
});
for (const spec of builtInAddons.map(addonSpec)) if (spec) specs.push({ ...spec, platform: hostPlatform(context) });

for (const spec of specs.filter((one) => !readShippedLock(one))) {
  try {
    const lock = await resolveLock(spec, context);
    writeAtomically(shippedFile("locks", lockName(spec)), formatLock(lock));
    const packages = Object.values(lock.packages);
    const gaps = packages.flatMap((entry) => Object.keys(entry.gaps ?? {}));
    console.log(
      `${labelOf(spec)}: ${packages.length} packages${gaps.length > 0 ? `, without ${gaps.join(", ")}` : ""}`,
    );
  } catch (error) {
    console.error(`${labelOf(spec)} has no lock: ${messageOf(error)}`);
    // A version that this registry does not carry is locked by whoever first installs it.
    if (!hasCode(error, "VERSION_NOT_FOUND")) process.exitCode = 1;
  }
}

const current = new Set(specs.map(lockName));
for (const name of readdirSync(shippedFile("locks"))) if (!current.has(name)) rmSync(shippedFile("locks", name));
