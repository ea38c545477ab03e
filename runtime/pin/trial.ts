import { announce, type Context } from "../../base/context.js";
import { AgentError, hasCode } from "../../base/errors.js";
import { type ProbeOptions, probeLaunch } from "../acp/probe.js";
import type { LaunchRequest } from "../launch/resolve.js";
import { labelOf } from "../store/layout.js";
import type { Tree } from "../store/tree.js";
import { type Abilities, abilitiesOf } from "./changes.js";
import { checkPrograms } from "./programs.js";

/** Starts the tree in a throw-away home and workspace. To ask for a login is to pass. */
export async function runTrial(
  { descriptor, options }: LaunchRequest & { options: ProbeOptions },
  tree: Tree,
  context: Context,
): Promise<Abilities> {
  const request = { descriptor, options: { ...options, version: tree.spec.version }, purpose: "trial" } as const;
  announce(context, `Probing ${labelOf(tree.spec)}`);
  try {
    return await probeLaunch(request, context).then(abilitiesOf, async (error) => {
      const abilities = signedOut(error);
      await checkPrograms(request, tree, context);
      return abilities;
    });
  } catch (error) {
    if (!(error instanceof AgentError && hasCode(error, "AGENT_EXITED", "AGENT_TIMEOUT", "PROBE_FAILED"))) throw error;
    const longer = error.code === "AGENT_TIMEOUT" ? "`--timeout <seconds>` gives it longer, and " : "";
    throw new AgentError({
      code: "PROBE_FAILED",
      message: `${labelOf(tree.spec)} failed its probe, so the version in force stays. ${error.message}`,
      hint: `See all its output with \`kandev agent probe ${descriptor.id}@${tree.spec.version} --home temporary --verbose\`; ${longer}\`--no-probe\` switches regardless`,
      details: { ...error.details, cause: error.code, version: tree.spec.version },
      cause: error,
    });
  }
}

/** Some agents want the login before they answer `initialize`. */
function signedOut(error: unknown): Abilities {
  if (!(error instanceof AgentError && error.code === "AUTH_REQUIRED" && error.details?.phase)) throw error;
  return { status: "auth_required", escapedPin: false, reportedVersion: null, models: [], modes: [], capabilities: [] };
}
