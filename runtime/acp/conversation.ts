import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import type { Context } from "../../base/context.js";
import { AgentError, type ErrorCode } from "../../base/errors.js";
import { isDocument, valueAt } from "../../base/key-path.js";
import { within } from "../../base/wait.js";
import { signInHint } from "../home/credentials/explain.js";
import { exitedEarly, timedOut, withTail } from "../launch/failure.js";
import type { LaunchRequest } from "../launch/resolve.js";
import type { Supervisor } from "../launch/supervisor.js";
import { supervise } from "../launch.js";
import { LONGEST_MESSAGE } from "./relay.js";

const AUTH_REQUIRED = -32000;
const MOST_DETAIL = 1000;

export interface Handlers {
  /** The code for a request that the agent answers with an error. */
  readonly failure: ErrorCode;
  readonly onUpdate?: (notification: acp.SessionNotification) => void;
  readonly onPermission?: (request: acp.RequestPermissionRequest) => Promise<acp.RequestPermissionOutcome>;
  readonly onStderr?: (text: string) => void;
}

export interface Conversation {
  readonly supervisor: Supervisor;
  readonly hello: acp.InitializeResponse;
  /** Sends a request. Only a `patient` one may take longer than the handshake's limit. */
  ask<Response>(method: string, params: object, patient?: boolean): Promise<Response>;
}

/** Launches the agent, sends `initialize`, lets `talk` go on from there, and stops the agent whatever happens. */
export async function converse<T>(
  request: LaunchRequest,
  handlers: Handlers,
  talk: (conversation: Conversation) => Promise<T>,
  context: Context,
): Promise<T> {
  const supervisor = await supervise(request, context);
  const { relay, diagnostics } = supervisor;
  if (handlers.onStderr) diagnostics.stream.setEncoding("utf8").on("data", handlers.onStderr);
  const input = Readable.toWeb(relay.stdout) as ReadableStream<Uint8Array>;
  const stream = acp.ndJsonStream(Writable.toWeb(relay.stdin), input, { maxMessageBytes: LONGEST_MESSAGE });
  const connection = acp
    .client({ name: "kandev-agent" })
    .onRequest(acp.methods.client.session.requestPermission, async ({ params }) => ({
      outcome: (await handlers.onPermission?.(params)) ?? { outcome: "cancelled" },
    }))
    .connect({ writable: stream.writable, readable: stream.readable.pipeThrough(takeNotifications(handlers)) });

  const ask = async <Response>(method: string, params: object, patient = false): Promise<Response> => {
    const answer = connection.agent.request<Response>(method, params).then((result) => ({ result }));
    const seconds = supervisor.timeoutSeconds;
    const outcome = await (patient ? answer : within(seconds * 1000, answer)).catch(async (error) => {
      throw await explain(error, method, supervisor, handlers.failure, context);
    });
    if (!outcome) throw timedOut(request.descriptor, method, seconds, diagnostics.tail);
    return outcome.result ?? ({} as Response);
  };
  try {
    // The supervisor times `initialize` itself, and leaves out the time of a repair.
    const hello = await ask<acp.InitializeResponse>(
      "initialize",
      { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: { auth: { terminal: true } } },
      true,
    );
    return await talk({ supervisor, hello, ask });
  } finally {
    supervisor.stop();
    relay.stdout.on("error", () => {});
    await supervisor.exited;
  }
}

/** The SDK prints to the console about an update that is not in its schema, and about a reply to no request. */
function takeNotifications({ onUpdate }: Handlers): TransformStream<acp.AnyMessage, acp.AnyMessage> {
  return new TransformStream({
    transform(message, controller): void {
      if ("id" in message && ("method" in message || typeof message.id === "number")) controller.enqueue(message);
      else if ("method" in message && message.method === acp.methods.client.session.update) {
        if (isDocument(valueAt(message.params, ["update"]))) onUpdate?.(message.params as acp.SessionNotification);
      }
    },
  });
}

async function explain(
  error: unknown,
  phase: string,
  supervisor: Supervisor,
  code: ErrorCode,
  context: Context,
): Promise<unknown> {
  const { request, account, plan } = supervisor.planned;
  const { descriptor } = request;
  const { diagnostics } = supervisor;
  if (!(error instanceof acp.RequestError)) {
    supervisor.stop();
    const exit = await supervisor.ended;
    return context.signal?.aborted
      ? context.signal.reason
      : (exit.error ?? exitedEarly(descriptor, phase, exit, diagnostics.tail));
  }
  const data = error.data === undefined || error.code === AUTH_REQUIRED ? "" : ` ${JSON.stringify(error.data)}`;
  const said = diagnostics.redact(`${error.message}${data}`).slice(0, MOST_DETAIL);
  const details = { phase, rpcCode: error.code, stderr: diagnostics.tail };
  if (error.code === AUTH_REQUIRED) {
    const hint =
      account.auth.hint ?? signInHint(descriptor, plan.home.kind === "temporary" ? "default" : plan.home.name);
    return new AgentError({
      code: "AUTH_REQUIRED",
      message: `${descriptor.name} is not signed in: ${said}\n${account.auth.reason}`,
      hint,
      details,
    });
  }
  const message = `${descriptor.name} failed \`${phase}\`: ${said}${withTail(diagnostics.tail)}`;
  return new AgentError({
    code,
    message,
    hint: `Add \`--verbose\` to see all its output, and check its files with \`kandev agent verify ${descriptor.id}\``,
    details,
  });
}
