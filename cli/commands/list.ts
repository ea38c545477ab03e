import type { AgentStatus, StatusOptions } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { homeFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { fits, table } from "../output/table.js";

const NATIVE_STATES = {
  missing: "needs its CLI",
  wrong_program: "wrong CLI",
  too_old: "CLI too old",
  untested: "CLI untested",
  timed_out: "CLI hangs",
};
const LOGINS = { env: "key", file: "yours", home: "own", none: "-" };
const HEAD = ["AGENT", "VERSION", "STATE", "LOGIN"];
const PROGRAM = "kandev agent ";

export const list: CommandFactory = defineCommand<StatusOptions>(
  "list",
  "Show every agent and its state",
  homeFlag,
  async ({ registry, flags, call, report }) => report(await registry.list({ ...flags, ...call }), describe),
);

/** The next step is shortened, and then left out, before a row would wrap. */
function describe(all: readonly AgentStatus[]): string {
  const agents = all.toSorted((a, b) => Number(b.available) - Number(a.available));
  const withSteps = (title: string, prefix: string): string =>
    table(
      [...HEAD, title],
      agents.map((agent) => [...row(agent), nextStep(agent).replace(PROGRAM, prefix)]),
    );
  const text =
    [withSteps("NEXT STEP", PROGRAM), withSteps(`NEXT STEP: ${PROGRAM}...`, "")].find(fits) ??
    `${table(HEAD, agents.map(row))}\n\nFor the next step: ${PROGRAM}show <agent>`;
  return agents.some(isPinned) ? `${text}\n\n${paint("dim", "* your pin")}` : text;
}

function isPinned({ adapter }: AgentStatus): boolean {
  return adapter?.pinnedBy === "operator";
}

function row(agent: AgentStatus): string[] {
  const { id, adapter, native, auth } = agent;
  const version = `${adapter?.version ?? native?.version ?? "-"}${isPinned(agent) ? "*" : ""}`;
  return [id, version, stateOf(agent), LOGINS[auth.source]];
}

export function stateOf({ available, code, adapter, native, auth }: AgentStatus): string {
  if (native && native.state !== "found")
    return paint(native.state === "missing" ? "dim" : "red", NATIVE_STATES[native.state]);
  if (code === "NODE_TOO_OLD") return paint("yellow", "Node too old");
  if (!available) return paint("red", `${code}`);
  if (adapter && !adapter.installed) return "not installed";
  return auth.source === "none" && auth.hint ? paint("yellow", "no login") : paint("green", "ready");
}

/** Always a command: the one that the hint starts with, or else `show`, which has all of the hint. */
function nextStep({ id, adapter, auth, hint }: AgentStatus): string {
  if (!hint && adapter && !adapter.installed) return `${PROGRAM}install ${id}`;
  const advice = hint ?? auth.hint;
  if (!advice) return "";
  return /^(?:Run|Log in with) `(kandev agent [^`]+)`/.exec(advice)?.[1] ?? `${PROGRAM}show ${id}`;
}
