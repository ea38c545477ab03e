import { pipeline } from "node:stream/promises";
import { Pack } from "tar/pack";
import { announce, type Context } from "../../../base/context.js";
import { AgentError, messageOf } from "../../../base/errors.js";
import type { LaunchPlan } from "../plan.js";
import { lanes } from "./messages.js";
import type { Visit } from "./visit.js";

/** Files that share an inode here are sent whole, as separate files. */
class NoHardLinks extends Map<`${number}:${number}`, string> {
  override set(): this {
    return this;
  }
}

export async function sendTree(visit: Visit, plan: LaunchPlan, digest: string, context: Context): Promise<void> {
  const tree = plan.mounts.find((mount) => mount.role === "tree" && mount.digest === digest);
  if (!tree) return;
  announce(context, `Sending ${plan.agent} to ${visit.target}`);
  const options = { cwd: tree.source, portable: true, strict: true, gzip: { level: 1 }, linkCache: new NoHardLinks() };
  try {
    await pipeline(new Pack(options).end("."), visit.channel.outlet(lanes.tree));
  } catch (cause) {
    const message = `Cannot read the installed files of ${plan.agent}: ${messageOf(cause)}`;
    throw new AgentError({ code: "TREE_DAMAGED", message, hint: `Run \`kandev agent repair ${plan.agent}\``, cause });
  }
}
