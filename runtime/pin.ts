import type { AgentReference } from "../agents/lookup.js";
import type { Context } from "../base/context.js";
import { AgentError } from "../base/errors.js";
import { requestLaunch } from "./launch.js";
import { type PinOptions, type PinResult, switchVersion } from "./pin/switch.js";
import { packageOf } from "./versions/adapter.js";
import { select } from "./versions/effective.js";
import { previousVersion } from "./versions/history.js";
import { requestedVersion, requireStable } from "./versions/requested.js";

export async function pin(agent: AgentReference, text: string, given: PinOptions, caller: Context): Promise<PinResult> {
  const { request, context } = await requestFor(agent, given, caller);
  const { descriptor } = request;
  const version = await requestedVersion(descriptor, text, context);
  requireStable(descriptor, version);
  return switchVersion(request, { ...select(descriptor, version), pinnedBy: "operator", asksRegistry: true }, context);
}

/** The result is a pin even if it is the shipped version, so that our next release does not undo it. */
export async function rollback(agent: AgentReference, given: PinOptions, caller: Context): Promise<PinResult> {
  const { request, context } = await requestFor(agent, given, caller);
  const { id, name } = request.descriptor;
  const previous = previousVersion(request.descriptor, context);
  if (previous) return switchVersion(request, { ...previous, pinnedBy: "operator" }, context);
  throw new AgentError({
    code: "NO_PREVIOUS_VERSION",
    message: `${name} has had no other version on this machine`,
    hint: `Choose one from \`kandev agent versions ${id}\`, and run \`kandev agent pin ${id} <version>\``,
  });
}

export async function unpin(agent: AgentReference, given: PinOptions, caller: Context): Promise<PinResult> {
  const { request, context } = await requestFor(agent, given, caller);
  return switchVersion(request, { ...select(request.descriptor), pinnedBy: "default" }, context);
}

async function requestFor(
  agent: AgentReference,
  given: PinOptions,
  caller: Context,
): ReturnType<typeof requestLaunch<PinOptions>> {
  const asked = await requestLaunch(agent, given, caller);
  const { descriptor, options } = asked.request;
  packageOf(descriptor);
  if (options.version === undefined) return asked;
  throw new AgentError({
    code: "USAGE",
    message: "`@<version>` chooses a version for one command, and this command changes the pin",
    hint: `Run \`kandev agent pin ${descriptor.id} <version>\``,
  });
}
