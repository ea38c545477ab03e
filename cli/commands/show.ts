import type { AgentDetails, StatusOptions } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument, homeFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { fields } from "../output/table.js";
import { stateOf } from "./list.js";

export const show: CommandFactory = defineCommand<StatusOptions>(
  "show",
  "Show one agent's descriptor and state",
  (command) => homeFlag(agentArgument(command)),
  async ({ registry, args: [agent = ""], flags, call, report }) =>
    report(await registry.show(agent, { ...flags, ...call }), describe),
);

function describe(agent: AgentDetails): string {
  const { id, name, reason, hint, adapter, native, auth, npx, descriptor } = agent;
  const { description, website, credentials, sessions, env } = descriptor;
  return `${paint("bold", name)} (${id}${descriptor.experimental ? ", experimental" : ""})${description ? `: ${description}` : ""}\n\n${fields(
    {
      State: stateOf(agent),
      Reason: reason,
      "Next step": hint ?? auth.hint,
      Adapter:
        adapter &&
        `${adapter.package}@${adapter.version} (${adapter.pinnedBy === "operator" ? "your pin" : "the default pin"})`,
      Tree: adapter?.path,
      "Native CLI": native?.path && `${native.path} ${native.version ?? ""}`,
      Login: auth.reason,
      Keys: credentials?.keys?.map((key) => key.env).join(", "),
      "Login files": credentials?.files?.map(({ path }) => path).join(", "),
      Sessions: sessions?.join(", "),
      "Never passed": Object.keys(env?.relocating ?? {}).join(", "),
      Website: website,
      Replaces: npx,
    },
  )}`;
}
