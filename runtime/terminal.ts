import type { AgentReference } from "../agents/lookup.js";
import type { AgentDescriptor } from "../agents/schema/descriptor.js";
import { announce, type Context } from "../base/context.js";
import { AgentError } from "../base/errors.js";
import { signInHint } from "./home/credentials/explain.js";
import type { AgentExit } from "./launch/supervisor.js";
import { requestLaunch, supervise } from "./launch.js";
import type { LaunchOptions } from "./launch-options.js";

export interface TuiOptions extends LaunchOptions {
  readonly model?: string;
  /** A session's id, or `true` for the last one. */
  readonly resume?: string | true;
}

/** The agent's own terminal UI, on the caller's stdio. */
export async function tui(agent: AgentReference, given: TuiOptions, caller: Context): Promise<AgentExit> {
  const { request, context } = await requestLaunch(agent, given, caller);
  const { descriptor, options } = request;
  const { terminal } = descriptor;
  if (!terminal) throw unsupported(descriptor, "no terminal UI", `Use \`kandev agent prompt ${descriptor.id} <text>\``);
  const mapped = (
    flag: string,
    template: readonly string[] | undefined,
    value: string | true | undefined,
  ): string[] => {
    if (value === undefined) return [];
    if (template) return template.map((word) => word.replaceAll("{}", () => String(value)));
    throw unsupported(descriptor, `no equivalent of \`${flag}\` that we know`, "Give its own flags after `--`");
  };
  const resume =
    options.resume === true
      ? mapped("--continue", terminal.resumeLast, true)
      : mapped("--resume", terminal.resume, options.resume);
  const args = [
    ...(terminal.args ?? []),
    ...resume,
    ...mapped("--model", terminal.model, options.model),
    ...(options.args ?? []),
  ];
  return (await supervise({ descriptor, entry: "terminal", options: { ...options, args, terminal: true } }, context))
    .exited;
}

/** The agent's own login, on the caller's stdio. What it saves stays in the home. */
export async function login(agent: AgentReference, given: LaunchOptions, caller: Context): Promise<AgentExit> {
  const { request, context } = await requestLaunch(agent, given, caller);
  const { descriptor, options } = request;
  if (!descriptor.login) throw unsupported(descriptor, "no login command", signInHint(descriptor, "default"));
  if (descriptor.login.instructions) announce(context, descriptor.login.instructions);
  const args = [...descriptor.login.args, ...(options.args ?? [])];
  return (
    await supervise(
      { descriptor, entry: "terminal", purpose: "login", options: { ...options, args, terminal: true } },
      context,
    )
  ).exited;
}

function unsupported({ name }: AgentDescriptor, what: string, hint: string): AgentError {
  return new AgentError({ code: "UNSUPPORTED", message: `${name} has ${what}`, hint });
}
