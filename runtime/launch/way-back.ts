import { dirname } from "node:path";
import type { Context } from "../../base/context.js";
import { shippedFile } from "../../base/package-root.js";
import type { WayBack } from "../acp/sign-in.js";
import { pickVariables } from "../home/environment.js";
import type { PlannedLaunch } from "./plan-launch.js";

/** What tells another process of ours where our state is. */
const STATE_VARIABLES = ["HOME", "KANDEV_AGENT_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"];

export function wayBack(current: () => PlannedLaunch, context: Context): WayBack {
  return {
    confined: current().target.kind !== "host",
    command(theirs): ReturnType<WayBack["command"]> {
      const { request, plan, executor, tree } = current();
      const { descriptor, options } = request;
      const {
        image,
        host,
        namespace,
        podTemplate,
        volumeClaim,
        context: cluster,
      } = { ...options, ...executor.settings };
      const settings = {
        home: plan.home.name,
        cwd: plan.cwd,
        executor: executor.name,
        image,
        host,
        context: cluster,
        namespace,
        "pod-template": podTemplate,
        "volume-claim": volumeClaim,
        "native-path": options.nativePath,
      };
      const flags = Object.entries(settings).flatMap(([flag, value]) => (value ? [`--${flag}`, value] : []));
      const agent = options.version ? `${descriptor.id}@${tree?.spec.version}` : descriptor.id;
      // An adapter that names itself has a sign-in mode of its own, and may offer several.
      const own = plan.argv.length - 1 - (options.args?.length ?? 0);
      const adapterAt = tree && !descriptor.adapter?.args?.length ? theirs.indexOf(plan.argv[own] ?? "") : -1;
      const rest = theirs.slice(Math.max(adapterAt, 0) + 1);
      const call =
        adapterAt < 0 && descriptor.login ? ["login", agent, ...flags] : ["run", agent, ...flags, "--", ...rest];
      const env = {
        ...pickVariables(STATE_VARIABLES, context),
        ...(context.env.KANDEV_AGENT_DIR && { KANDEV_AGENT_DIR: dirname(context.dirs.homes) }),
      };
      return { command: context.node.path, args: [shippedFile("dist", "bin", "kandev.cjs"), "agent", ...call], env };
    },
  };
}
