import type { RunningAgent } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { table } from "../output/table.js";

export const ps: CommandFactory = defineCommand(
  "ps",
  "Show the running agents, on every executor",
  () => {},
  async ({ registry, call, report }) => {
    const head = ["ID", "AGENT", "VERSION", "EXECUTOR", "HOME", "UP", "WORKSPACE"];
    report(await registry.ps(call), (runs) => (runs.length > 0 ? table(head, runs.map(row)) : "No agent is running"));
  },
);

function row({ id, agent, version, executor, home, startedAt, cwd }: RunningAgent): string[] {
  const minutes = Math.floor((Date.now() - Date.parse(startedAt)) / 60_000);
  return [
    id,
    agent,
    version ?? "-",
    executor,
    home,
    `${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min`,
    cwd,
  ];
}
