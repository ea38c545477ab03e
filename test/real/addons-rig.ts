import { dirname, join } from "node:path";
import { launchFlags } from "../engines/engine.js";
import { dockerEngine, localEngine, sandboxEngine } from "../engines/this-machine.js";
import { node24, withRealRegistry } from "../support/real-agent-machine.js";
import { createRig } from "./executors/rig.js";

export const executors = ["local", "sandbox", "docker"] as const;

const engines = { local: localEngine, sandbox: sandboxEngine, docker: dockerEngine };

export const on = (executor: (typeof executors)[number]) => launchFlags(engines[executor]());

export type AddonRig = Awaited<ReturnType<typeof createAddonRig>>;

/** One machine for all three executors, so that they take turns in one home. `kandev` has no way out of its network. */
export async function createAddonRig() {
  const engine = dockerEngine();
  const rig = await createRig(engine);
  const { machine } = rig;
  machine.env.PATH += `:${dirname(node24())}`;
  return {
    ...rig,
    network: engine.network,
    kandev: rig.behind(engine.network.enter),
    /** Only for downloads, which run nothing of an agent's or an add-on's. */
    online: withRealRegistry(machine),
    homeOf: (agent: string) => join(machine.dir, "homes", agent, "default"),
  };
}
