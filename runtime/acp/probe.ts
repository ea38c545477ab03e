import type { AgentReference } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { hasCode } from "../../base/errors.js";
import type { AuthStatus } from "../home/credentials/explain.js";
import { escapedPin } from "../launch/notices.js";
import type { LaunchRequest } from "../launch/resolve.js";
import { requestLaunch } from "../launch.js";
import type { LaunchOptions } from "../launch-options.js";
import { checkPrograms } from "../pin/programs.js";
import { type Choice, modelsOf, modesOf } from "./choices.js";
import { type Conversation, converse } from "./conversation.js";

export interface ProbeOptions extends LaunchOptions {
  /** Gets the agent's stderr and stray output, secrets masked. */
  readonly onStderr?: (text: string) => void;
}

export interface ProbeResult {
  readonly id: string;
  /** `ok` does not prove a login: some agents fail only at a prompt. */
  readonly status: "ok" | "auth_required";
  /** Of the tree that was launched. */
  readonly version: string | null;
  readonly agentInfo: { readonly name: string; readonly version: string; readonly title?: string | null } | null;
  /** It reports another version than the one that was launched. */
  readonly escapedPin: boolean;
  readonly protocolVersion: number;
  readonly capabilities: Readonly<Record<string, unknown>>;
  readonly models: readonly Choice[];
  readonly modes: readonly Choice[];
  readonly currentModel: string | null;
  readonly currentMode: string | null;
  readonly authMethods: readonly Choice[];
  readonly auth: AuthStatus;
  /** The home as the agent sees it. */
  readonly home: string;
  readonly executor: string;
}

export async function probe(agent: AgentReference, options: ProbeOptions, caller: Context): Promise<ProbeResult> {
  const { request, context } = await requestLaunch(agent, options, caller);
  return probeLaunch(request, context);
}

/** `initialize` and `session/new`. With `purpose: "trial"` it uses a throw-away home and workspace. */
export function probeLaunch(
  request: LaunchRequest & { options: ProbeOptions },
  context: Context,
): Promise<ProbeResult> {
  const talk = async (conversation: Conversation): Promise<ProbeResult> => {
    const result = await report(conversation);
    const { tree } = conversation.supervisor.planned;
    if (tree) await checkPrograms(request, tree, context);
    return result;
  };
  return converse(request, { failure: "PROBE_FAILED", onStderr: request.options.onStderr }, talk, context);
}

async function report({ supervisor, hello, ask }: Conversation): Promise<ProbeResult> {
  const { request, plan, tree, account } = supervisor.planned;
  const session = await ask<object>("session/new", { cwd: plan.cwd, mcpServers: [] }).catch((error) => {
    if (!hasCode(error, "AUTH_REQUIRED")) throw error;
  });
  const [models, modes] = [modelsOf(session), modesOf(session)];
  return {
    id: plan.agent,
    status: session ? "ok" : "auth_required",
    version: tree?.spec.version ?? null,
    agentInfo: hello.agentInfo ?? null,
    escapedPin: escapedPin(request.descriptor, tree, hello.agentInfo?.version) !== undefined,
    protocolVersion: hello.protocolVersion,
    capabilities: { ...hello.agentCapabilities },
    models: models.available,
    modes: modes.available,
    currentModel: models.current,
    currentMode: modes.current,
    authMethods: Array.isArray(hello.authMethods) ? hello.authMethods : [],
    auth: account.auth,
    home: plan.env.HOME ?? plan.home.path,
    executor: plan.executor,
  };
}
