declare module "@npmcli/config/lib/definitions/index.js" {
  import type Config from "@npmcli/config";

  const npm: Pick<Config.Options, "definitions" | "shorthands" | "flatten">;
  export default npm;
}

declare module "@npmcli/agent" {
  import type { AgentOptions, Agent as HttpsAgent } from "node:https";

  const agents: { Agent: new (options: AgentOptions & { proxy: string; noProxy: string[] }) => HttpsAgent };
  export default agents;
}
