import { findNative } from "../agents/discovery/find-native.js";
import { applyVersionPolicy } from "../agents/discovery/native-check.js";
import { type AgentReference, findAgent, loadCatalog } from "../agents/lookup.js";
import type { AgentDescriptor } from "../agents/schema/descriptor.js";
import { type Context, warn } from "../base/context.js";
import { AgentError, type ErrorCode, explainDiskError } from "../base/errors.js";
import { hostPlatform, type Platform } from "../base/platform.js";
import { quoteAll } from "../base/shell-quote.js";
import { loadDefaults } from "./config/defaults.js";
import { chooseCredentials } from "./home/credentials/choose.js";
import { type AuthStatus, authStatus } from "./home/credentials/explain.js";
import { homePath } from "./home/locate.js";
import { runsOnNode } from "./launch/resolve.js";
import type { LaunchSettings } from "./launch-options.js";
import { findNode, nodeTooOld } from "./node/choose.js";
import { nodeRangeOf } from "./store/engines.js";
import { findTree } from "./store/find.js";
import { treeSpec } from "./tree-spec.js";
import { effectiveVersion, holding } from "./versions/effective.js";

export type StatusOptions = Pick<LaunchSettings, "home">;

export interface AgentStatus {
  readonly id: string;
  readonly name: string;
  /** It can be launched on this machine. Its adapter may still have to be downloaded, and it may need a login. */
  readonly available: boolean;
  /** Why it is not available, with the code that a launch would fail with and what to do. */
  readonly reason: string | null;
  readonly code: ErrorCode | null;
  readonly hint: string | null;
  readonly adapter: {
    readonly package: string;
    readonly version: string;
    readonly pinnedBy: "default" | "operator";
    readonly installed: boolean;
    readonly path: string | null;
  } | null;
  readonly native: {
    readonly command: string;
    readonly state: "found" | "missing" | "wrong_program" | "too_old" | "untested" | "timed_out";
    readonly path: string | null;
    readonly version: string | null;
  } | null;
  readonly auth: AuthStatus;
}

export interface AgentDetails extends AgentStatus {
  readonly descriptor: AgentDescriptor;
  /** What people run today, in their real home. */
  readonly npx: string | null;
}

/** Never installs or uses the network. A descriptor that cannot be loaded is reported as a warning. */
export async function listAgents(options: StatusOptions, caller: Context): Promise<AgentStatus[]> {
  const context = { ...caller, hurried: true };
  const { agents, problems } = await loadCatalog(context);
  for (const { error } of problems) warn(context, error.message);
  const withDefaults = await loadDefaults(context);
  const platform = hostPlatform(context);
  return Promise.all(
    agents.map((agent) => statusOf(agent, withDefaults(agent, options), undefined, platform, context)),
  );
}

export async function showAgent(
  agent: AgentReference,
  options: StatusOptions,
  context: Context,
): Promise<AgentDetails> {
  const { descriptor, version: asked } = await findAgent(agent, context);
  const version =
    asked === undefined
      ? undefined
      : await (await import("./versions/requested.js")).requestedVersion(descriptor, asked, context);
  const settings = (await loadDefaults(context))(descriptor, options);
  const status = await statusOf(descriptor, settings, version, hostPlatform(context), context);
  const { adapter } = descriptor;
  const npx = adapter && [
    "npx",
    "--yes",
    "--prefer-offline",
    `${adapter.package}@${status.adapter?.version}`,
    ...(adapter.args ?? []),
  ];
  return { ...status, npx: npx ? quoteAll(npx) : null, descriptor };
}

async function statusOf(
  descriptor: AgentDescriptor,
  settings: LaunchSettings,
  version: string | undefined,
  platform: Platform,
  context: Context,
): Promise<AgentStatus> {
  const { id, name } = descriptor;
  const problems: AgentError[] = [];
  const note = (thrown: unknown): AgentError => {
    const error = explainDiskError(thrown);
    if (!(error instanceof AgentError)) throw error;
    problems.push(error);
    return error;
  };
  const native = await nativeStatus(descriptor, settings, note, context);
  const adapter = await adapterStatus(descriptor, version, platform, note, context);
  const { home = "default", auth: choice } = settings;
  const where = home === "host" ? home : home === "temporary" ? undefined : homePath(id, home, context);
  const auth = await chooseCredentials(
    descriptor,
    { home: where, auth: choice, asked: askedKeys(settings, context) },
    context,
  ).then(
    (credentials) => authStatus(descriptor, credentials, home),
    (error): AuthStatus => ({ source: "none", reason: note(error).message }),
  );
  const [problem] = problems;
  return {
    id,
    name,
    available: !problem,
    reason: problem?.message ?? null,
    code: problem?.code ?? null,
    hint: problem?.hint ?? null,
    adapter,
    native,
    auth,
  };
}

type Note = (error: unknown) => AgentError;

async function nativeStatus(
  descriptor: AgentDescriptor,
  settings: LaunchSettings,
  note: Note,
  context: Context,
): Promise<AgentStatus["native"]> {
  if (!descriptor.native) return null;
  const { command } = descriptor.native;
  try {
    const found = await findNative(descriptor, context, settings.nativePath);
    await applyVersionPolicy(descriptor, found, settings.strictVersions ?? false, context);
    return { command, state: "found", ...found };
  } catch (error) {
    return { command, state: "missing", path: null, version: null, ...note(error).details };
  }
}

async function adapterStatus(
  descriptor: AgentDescriptor,
  asked: string | undefined,
  platform: Platform,
  note: Note,
  context: Context,
): Promise<AgentStatus["adapter"]> {
  const effective = effectiveVersion(descriptor, context);
  if (!effective) return null;
  const { version = "", pinnedBy } = { ...effective, ...(asked && { version: asked }) };
  let path: string | null = null;
  try {
    const spec = treeSpec(asked ? descriptor : holding(descriptor, effective), version, platform);
    const tree = findTree(spec, context);
    path = tree?.path ?? null;
    if (runsOnNode(descriptor, spec, "acp")) {
      const range = tree ? tree.node : await nodeRangeOf(spec, { ...context, offline: true });
      const need = { id: descriptor.id, name: descriptor.name, ranges: [range, descriptor.adapter?.node] };
      const here = { node: context.node, runsHostPrograms: true, platform };
      if (!(await findNode(need, here, context))) throw nodeTooOld(need, here);
    }
  } catch (error) {
    note(error);
  }
  return { package: descriptor.adapter?.package ?? descriptor.id, version, pinnedBy, installed: path !== null, path };
}

function askedKeys({ env = {} }: LaunchSettings, context: Context): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value === true ? (context.env[name] ?? "") : value]),
  );
}
