import { Command } from "commander";
import type { RegistryOptions } from "../index.js";
import { addonsCommands } from "./addons-commands.js";
import { home } from "./commands/home.js";
import { install } from "./commands/install.js";
import { list } from "./commands/list.js";
import { login } from "./commands/login.js";
import { probe } from "./commands/probe.js";
import { prompt } from "./commands/prompt.js";
import { ps } from "./commands/ps.js";
import { run } from "./commands/run.js";
import { show } from "./commands/show.js";
import { stop } from "./commands/stop.js";
import { tui } from "./commands/tui.js";
import type { CommandFactory } from "./define.js";
import { setupCommands } from "./setup-commands.js";
import { versionsCommands } from "./versions-commands.js";

/** The help, the completions and docs/commands.md all come from this table. */
const sections: Readonly<Record<string, readonly CommandFactory[]>> = {
  "Agents:": [list, show, install, login],
  "Running:": [run, probe, prompt, tui, ps, stop],
  "Versions:": versionsCommands,
  "Set-up:": [home, ...addonsCommands, ...setupCommands],
};

/** The `agent` command, for a host's own commander program: `program.addCommand(agentCommand())`. */
export function agentCommand(host: RegistryOptions = {}): Command {
  const agent = new Command("agent").description(
    "Install coding agents at verified versions, and run them in isolated homes",
  );
  // Every command has options; without the word, each fits on one line of 80 columns.
  agent.configureHelp({
    subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options] ?/, "")}`.trim(),
  });
  for (const [heading, factories] of Object.entries(sections)) {
    for (const factory of factories) agent.addCommand(factory(host).helpGroup(heading));
  }
  return agent;
}
