import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { AgentReference } from "../../agents/lookup.js";
import { type Context, warn } from "../../base/context.js";
import { AgentError, hasCode } from "../../base/errors.js";
import { suggest } from "../../base/suggest.js";
import { requestLaunch } from "../launch.js";
import { type Choices, modelsOf, modesOf } from "./choices.js";
import { type Conversation, converse } from "./conversation.js";
import { readMcpConfig, secretsOf } from "./mcp-config.js";
import type { ProbeOptions } from "./probe.js";

export interface PromptOptions extends ProbeOptions {
  /** The id of a session to go on with. */
  readonly resume?: string;
  readonly model?: string;
  readonly mcpServers?: readonly acp.McpServer[];
  /** A file of MCP servers, as most tools write it. */
  readonly mcpConfig?: string;
  /** Allows every request. Without it the agent's asking mode is selected, and `onPermission` decides. */
  readonly approve?: boolean;
  /** Whether to allow a tool call, once. Without it requests are denied. */
  readonly onPermission?: (request: acp.RequestPermissionRequest) => boolean | Promise<boolean>;
  readonly onText?: (text: string) => void;
  /** Every update of this turn; a resumed session's history is left out. */
  readonly onUpdate?: (update: acp.SessionUpdate) => void;
}

export interface PromptResult {
  readonly sessionId: string;
  readonly stopReason: string;
  readonly text: string;
}

/** One turn. */
export async function prompt(
  agent: AgentReference,
  text: string,
  given: PromptOptions,
  caller: Context,
): Promise<PromptResult> {
  if (text.trim() === "")
    throw new AgentError({
      code: "USAGE",
      message: "The prompt is empty",
      hint: "Give the text as one argument, in quotes",
    });
  if (given.resume?.trim() === "")
    throw new AgentError({ code: "USAGE", message: "`--resume` is empty", hint: "Give a session's id, or drop it" });
  const { request, context } = await requestLaunch(agent, given, caller);
  const { options } = request;
  const mcpServers = [
    ...(options.mcpServers ?? []),
    ...(options.mcpConfig ? readMcpConfig(resolve(context.cwd, options.mcpConfig)) : []),
  ];
  let turn: string | undefined;
  let answer = "";

  const onUpdate = ({ sessionId, update }: acp.SessionNotification): void => {
    if (sessionId !== turn) return;
    options.onUpdate?.(update);
    if (update.sessionUpdate !== "agent_message_chunk" || update.content?.type !== "text") return;
    answer += update.content.text;
    options.onText?.(update.content.text);
  };
  const talk = async (conversation: Conversation): Promise<PromptResult> => {
    const sessionId = await openSession(conversation, mcpServers, options);
    turn = sessionId;
    const { stopReason } = await conversation.ask<acp.PromptResponse>(
      "session/prompt",
      { sessionId, prompt: [{ type: "text", text }] },
      true,
    );
    return { sessionId, stopReason, text: answer };
  };
  const onPermission = (asked: acp.RequestPermissionRequest): Promise<acp.RequestPermissionOutcome> =>
    decide(asked, options, context);
  return converse(
    request,
    { failure: "PROMPT_FAILED", onUpdate, onPermission, onStderr: options.onStderr },
    talk,
    context,
  );
}

async function openSession(
  { supervisor, hello, ask }: Conversation,
  mcpServers: readonly acp.McpServer[],
  options: PromptOptions,
): Promise<string> {
  const { plan, request } = supervisor.planned;
  const { name, protocol } = request.descriptor;
  supervisor.diagnostics.mask(mcpServers.flatMap(secretsOf));
  const where = { cwd: plan.cwd, mcpServers };
  const { loadSession, sessionCapabilities } = hello.agentCapabilities ?? {};
  if (options.resume && !loadSession && !sessionCapabilities?.resume) {
    throw new AgentError({ code: "UNSUPPORTED", message: `${name} cannot resume sessions`, hint: "Drop `--resume`" });
  }
  const session = options.resume
    ? await ask<object>(sessionCapabilities?.resume ? "session/resume" : "session/load", {
        sessionId: options.resume,
        ...where,
      }).catch(reword("Resume with the same `--home`, `--cwd` and `--executor` as the session had"))
    : await ask<acp.NewSessionResponse>("session/new", where);
  const sessionId = options.resume ?? (session as acp.NewSessionResponse).sessionId;
  const select = (choices: Choices, id: string): Promise<unknown> => {
    const { method, params } = choices.select(id);
    return ask(method, { sessionId, ...params });
  };

  if (options.model) {
    const wanted = options.model.trim();
    const models = modelsOf(session);
    const listed =
      models.available.find(({ id }) => id === wanted) ??
      models.available.find(({ id, name }) => [id, name].some((text) => text.toLowerCase() === wanted.toLowerCase()));
    const near = listed
      ? undefined
      : suggest(
          wanted,
          models.available.map(({ id }) => id),
        );
    // Some agents list only part of their models at first, so the agent has the last word.
    await select(models, listed?.id ?? wanted).catch(
      reword(near ? `Did you mean \`--model ${near}\`?` : `See its models with \`kandev agent probe ${plan.agent}\``),
    );
  }
  const modes = modesOf(session);
  const asking = options.approve
    ? undefined
    : modes.available.find(({ id }) => id === (protocol?.askingMode ?? "default"));
  if (!options.approve && protocol?.askingMode && !asking) {
    const message = `${name} does not offer the mode \`${protocol.askingMode}\`, in which it would ask before it acts`;
    throw new AgentError({ code: "UNSUPPORTED", message, hint: "Add `--approve` to let it act without asking" });
  }
  if (asking && asking.id !== modes.current) await select(modes, asking.id);
  return sessionId;
}

function reword(hint: string): (error: AgentError) => never {
  return (error) => {
    throw hasCode(error, "PROMPT_FAILED") ? new AgentError({ ...error.toJSON(), hint }) : error;
  };
}

async function decide(
  request: acp.RequestPermissionRequest,
  options: PromptOptions,
  context: Context,
): Promise<acp.RequestPermissionOutcome> {
  const allowed = options.approve || (await options.onPermission?.(request));
  if (allowed === undefined)
    warn(context, `Denied ${JSON.stringify(request.toolCall.title ?? "a tool call")}; \`--approve\` allows it`);
  const kinds = allowed ? ["allow_once", "allow_always"] : ["reject_once"];
  const [option] = kinds.flatMap((wanted) => request.options.filter(({ kind }) => kind === wanted));
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}
