import { loadAddons } from "../../agents/addons-lookup.js";
import { builtInAgents } from "../../agents/catalog.js";
import { loadCatalog } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { CallOptions, Context } from "../../base/context.js";
import { loadDefaults } from "../../runtime/config/defaults.js";
import type { ExecutorName, ExecutorSettings } from "../../runtime/executors/settings.js";
import type { LaunchSettings } from "../../runtime/launch-options.js";
import { listAgents } from "../../runtime/status.js";
import { effectiveVersion } from "../../runtime/versions/effective.js";
import { judgeAgent } from "./agents.js";
import { checkExecutors } from "./executors.js";
import { attempt, counted, type Finding, ok, problem } from "./finding.js";
import { checkFolders, checkNode } from "./machine.js";
import { checkNpm } from "./npm.js";
import { checkStore } from "./store.js";

export interface DoctorOptions extends CallOptions, Pick<ExecutorSettings, "host" | "context" | "namespace"> {
  /** An executor that must work, beside those that the config file selects. */
  readonly executor?: ExecutorName;
  /** The home whose logins count. */
  readonly home?: string;
}

export interface DoctorReport {
  /** No finding is an error. */
  readonly ok: boolean;
  readonly findings: readonly Finding[];
}

/** Looks at everything, and mends nothing. */
export async function doctor(options: DoctorOptions, caller: Context): Promise<DoctorReport> {
  const { host, context: cluster, namespace, executor, home, offline } = options;
  let agents: readonly AgentDescriptor[] = builtInAgents;
  let settingsOf: ((agent: AgentDescriptor) => LaunchSettings) | undefined;

  const descriptors = await attempt({ area: "config" }, async () => {
    const catalog = await loadCatalog(caller);
    agents = catalog.agents;
    return [...catalog.problems, ...loadAddons(caller).problems].map(({ error }) =>
      problem({ area: "config" }, "error", error),
    );
  });
  const config = await attempt({ area: "config" }, async () => {
    const withDefaults = await loadDefaults(caller);
    settingsOf = (agent) => withDefaults(agent, { home, offline });
    const own = counted(agents.length - builtInAgents.length, "descriptor");
    return descriptors.length > 0 ? [] : [ok({ area: "config" }, `Valid. ${own} of yours in ${caller.dirs.config}`)];
  });
  const pins = await attempt({ area: "pins" }, () => {
    const pinned = agents.flatMap((agent) => {
      const effective = effectiveVersion(agent, caller);
      return effective?.pinnedBy === "operator" ? `${agent.id}@${effective.version}` : [];
    });
    return [ok({ area: "pins" }, pinned.join(", ") || "Every agent has its default version")];
  });

  const configured = settingsOf ? agents.map(settingsOf) : [];
  const context = { ...caller, offline: offline ?? (configured.length > 0 && configured.every((use) => use.offline)) };
  const named = [executor, host && "ssh", cluster && "kubernetes"] as const;
  const asked = named.flatMap((name) => (name ? { executor: name, host, context: cluster, namespace } : []));
  // The checks that need a broken file would only report it again.
  const [configIsSound, pinsAreSound] = [config, pins].map((found) => found.every(({ level }) => level === "ok"));
  const judgeAgents = async (): Promise<Finding[]> => {
    // Its warnings of descriptors are findings here.
    const statuses = await listAgents({ home }, { ...context, onProgress: undefined });
    return statuses.map((status, index) => judgeAgent(status, agents[index], configured[index] ?? {}));
  };
  const checks = [
    checkNode(context),
    attempt({ area: "folders" }, () => checkFolders(context)),
    attempt({ area: "npm" }, () => checkNpm(context)),
    [...config, ...descriptors, ...pins],
    pinsAreSound ? attempt({ area: "store" }, () => checkStore(context)) : [],
    configIsSound && pinsAreSound ? attempt({ area: "agents" }, judgeAgents) : [],
    checkExecutors([...asked, ...configured], context),
  ];
  const findings = (await Promise.all(checks)).flat();
  return { ok: findings.every(({ level }) => level !== "error"), findings };
}
