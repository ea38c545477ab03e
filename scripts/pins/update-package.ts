import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import gt from "semver/functions/gt.js";
import { builtInAgents } from "../../agents/catalog.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { hasCode, messageOf } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { hostPlatform } from "../../base/platform.js";
import { runTrial } from "../../runtime/pin/trial.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { formatLock, lockName, readLock } from "../../runtime/store/lock/files.js";
import type { Lock } from "../../runtime/store/lock/lock.js";
import { fetchPublished } from "../../runtime/store/registry/published.js";
import type { TreeSpec } from "../../runtime/store/tree.js";
import { treeSpec } from "../../runtime/tree-spec.js";
import { releases } from "../../runtime/versions/published.js";

type Shipped = Record<string, string>;

const PIN_FILE = "managed_npm_runtime_versions.json";
const MOST_TRIED = 3;
/** These say something about one version, so an older one may do. */
const UNFIT = [
  "PROBE_FAILED",
  "VERSION_TOO_YOUNG",
  "PLATFORM_PACKAGE_MISSING",
  "INSTALL_FAILED",
  "INCOMPATIBLE_SYSTEM",
];

export function readShipped(root: string): Shipped {
  return JSON.parse(readFileSync(join(root, PIN_FILE), "utf8"));
}

/** Returns what became of the pin, for people to read. */
export async function updatePackage(name: string, root: string, context: Context): Promise<string> {
  const shipped = readShipped(root);
  const current = shipped[name] ?? "";
  const newer = releases(await fetchPublished(name, context)).filter(
    ({ version, deprecated }) => gt(version, current) && !deprecated,
  );
  const candidates = newer.filter(({ allowed }) => allowed).slice(0, MOST_TRIED);
  if (!candidates[0])
    return newer[0] ? `stays at ${current}; ${newer[0].version} is too young` : `${current} is current`;
  const agents = builtInAgents.filter(({ adapter }) =>
    [adapter, ...(adapter?.companions ?? [])].some((entry) => entry?.package === name),
  );
  if (agents.length === 0) return `stays at ${current}; ${candidates[0].version} is no agent's, and has no probe`;

  const refusals: string[] = [];
  for (const { version } of candidates) {
    const next = { ...shipped, [name]: version };
    try {
      for (const agent of agents) await tryOut(atVersions(agent, next), context);
      ship(agents, shipped, next, root, context);
      return [`${current} → ${version}`, ...refusals].join("; ");
    } catch (error) {
      const unprobeable = hasCode(error, "NATIVE_CLI_MISSING");
      if (!unprobeable && !hasCode(error, ...UNFIT)) throw error;
      refusals.push(`not ${version}: ${messageOf(error).split("\n")[0]}`);
      if (unprobeable) break;
    }
  }
  return [`stays at ${current}`, ...refusals].join("; ");
}

/** The install has the maintainer's npm settings. The new code gets none of their variables, keys or logins. */
async function tryOut(descriptor: AgentDescriptor, context: Context): Promise<void> {
  const tree = await ensureTree(specOf(descriptor, context), context);
  const userHome = join(context.dirs.cache, "nobody");
  mkdirSync(userHome, { recursive: true });
  const nobody = { ...context, userHome, env: { PATH: context.env.PATH, HOME: userHome } };
  const { escapedPin, reportedVersion } = await runTrial({ descriptor, options: {} }, tree, nobody);
  if (escapedPin) console.error(`${descriptor.name} ${tree.spec.version} reports version ${reportedVersion}`);
}

/** In an order that leaves every pin with its lock, wherever this is stopped. */
function ship(agents: AgentDescriptor[], before: Shipped, after: Shipped, root: string, context: Context): void {
  const specsAt = (shipped: Shipped): TreeSpec[] => agents.map((agent) => specOf(atVersions(agent, shipped), context));
  for (const spec of specsAt(after)) {
    writeAtomically(join(root, "locks", lockName(spec)), formatLock(readLock(spec, context) as Lock));
  }
  writeAtomically(join(root, PIN_FILE), `${JSON.stringify(after, null, 2)}\n`);
  for (const spec of specsAt(before)) rmSync(join(root, "locks", lockName(spec)), { force: true });
}

function atVersions(agent: AgentDescriptor, shipped: Shipped): AgentDescriptor {
  const at = <Entry extends { package: string }>(entry: Entry): Entry => ({
    ...entry,
    version: shipped[entry.package],
  });
  return {
    ...agent,
    adapter: agent.adapter && { ...at(agent.adapter), companions: agent.adapter.companions?.map(at) },
  };
}

function specOf(descriptor: AgentDescriptor, context: Context): TreeSpec {
  return treeSpec(descriptor, descriptor.adapter?.version ?? "", hostPlatform(context));
}
