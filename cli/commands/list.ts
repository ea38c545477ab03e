import type { AgentStatus, StatusOptions } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { homeFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

const NATIVE_STATES = {
  missing: "no",
  wrong_program: "wrong",
  too_old: "old",
  untested: "untested",
  timed_out: "hanging",
};
const LOGINS = { env: "key", file: "your login", home: "own login", none: "-" };

export const list: CommandFactory = defineCommand<StatusOptions>(
  "list",
  "Show every agent and its state",
  homeFlag,
  async ({ registry, flags, call, report }) => {
    report(await registry.list({ ...flags, ...call }), (agents) => {
      const rows = [
        ...agents.filter(({ available }) => available),
        ...agents.filter(({ available }) => !available),
      ].map(row);
      return table(["AGENT", "VERSION", "STATE", "LOGIN", "NEXT STEP"], rows);
    });
  },
);

function row(agent: AgentStatus): string[] {
  const { id, adapter, native, auth, hint } = agent;
  const version = adapter
    ? `${adapter.version}${adapter.pinnedBy === "operator" ? " (pinned)" : ""}`
    : (native?.version ?? "-");
  const install = adapter && !adapter.installed ? `kandev agent install ${id}` : undefined;
  return [id, version, stateOf(agent), LOGINS[auth.source], brief(hint ?? install ?? auth.hint ?? "")];
}

export function stateOf({ available, code, adapter, native, auth }: AgentStatus): string {
  if (native && native.state !== "found") return paint("dim", `${NATIVE_STATES[native.state]} \`${native.command}\``);
  if (!available) return paint("red", code === "NODE_TOO_OLD" ? "needs newer Node" : `${code}`);
  if (adapter && !adapter.installed) return "not installed";
  return auth.source === "none" && auth.hint ? paint("yellow", "no login") : paint("green", "ready");
}

/** A hint that starts with a command is cut down to that; `show` has all of it. */
function brief(hint: string): string {
  return /^(?:Run|Log in with) `([^`]+)`/.exec(hint)?.[1] ?? hint;
}
