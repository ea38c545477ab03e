import { findAgent } from "../../../agents/lookup.js";
import type { Borrow } from "../../../agents/schema/addon.js";
import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import type { Target } from "../../executors/executor.js";
import { type Destination, inspectTarget, type LaunchRequest } from "../../launch/resolve.js";
import { chooseNode } from "../../node/choose.js";
import type { Variables } from "../environment.js";
import type { AddedAddon } from "./record.js";

/** Another agent's native CLI, as found on the target. */
export interface Loan extends Borrow {
  readonly lender: AgentDescriptor;
  readonly target: Target;
}

/** Inspects the target, and refuses one on which the add-ons cannot work. */
export async function inspectNeeds(
  request: LaunchRequest,
  addons: readonly AddedAddon[],
  context: Context,
): Promise<Destination & { loans: Loan[] }> {
  const { descriptor, options } = request;
  const executor = typeof options.executor === "object" ? options.executor.name : options.executor;
  // These two are known without a connection or a pod.
  if (addons.length > 0 && (executor === "ssh" || executor === "kubernetes")) throw notRemote(addons, executor);

  const loans: Loan[] = [];
  let destination: Destination | undefined;
  for (const { id, borrows = [] } of addons) {
    for (const borrow of borrows) {
      const lender = await lenderOf(id, borrow, context);
      const nativePath = !descriptor.native || descriptor.id === lender.id ? options.nativePath : undefined;
      const found = await inspectTarget(
        { ...request, descriptor: lender, options: { ...options, nativePath } },
        context,
      );
      loans.push({ ...borrow, lender, target: found.target });
      // Asking an engine again would tell nothing new about an agent with no CLI of its own.
      if (!descriptor.native) destination ??= { ...found, target: { ...found.target, native: undefined } };
    }
  }
  destination ??= await inspectTarget(request, context);
  if (addons.length > 0 && destination.target.kind === "remote") throw notRemote(addons, destination.executor.name);
  for (const { id, node } of addons)
    if (node) await chooseNode({ name: id, ranges: [node] }, destination.target, context);
  return { ...destination, loans };
}

export function loanVariables({ lender, target, env }: Loan): Variables {
  return { ...lender.env?.set, ...(env && target.native && { [env]: target.native.path }) };
}

/** The other agent under the add-on's name and minimum, so that errors say who is asking. */
async function lenderOf(addon: string, { agent, minimum }: Borrow, context: Context): Promise<AgentDescriptor> {
  const { descriptor } = await findAgent(agent, context);
  const { native } = descriptor;
  if (native) return { ...descriptor, name: addon, native: { ...native, minimum: minimum ?? native.minimum } };
  throw new AgentError({
    code: "INVALID_CONFIG",
    message: `The add-on ${addon} borrows the native CLI of ${descriptor.name}, which has none`,
    hint: "Correct `borrows` in the add-on",
  });
}

function notRemote(addons: readonly AddedAddon[], executor: string): AgentError {
  return new AgentError({
    code: "UNSUPPORTED",
    message: `Add-ons (${addons.map(({ id }) => id).join(", ")}) live in a home on this machine, and the \`${executor}\` executor keeps its homes elsewhere`,
    hint: "Use `--executor local`, `sandbox`, `docker` or `podman`, or a `--home` without add-ons",
  });
}
