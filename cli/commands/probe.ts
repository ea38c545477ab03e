import type { Command } from "commander";
import type { ProbeOptions, ProbeResult } from "../../index.js";
import { type CommandFactory, defineCommand, type Invocation } from "../define.js";
import { agentArgument, type LaunchFlags, launchFlags, launchOptions } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { fields } from "../output/table.js";

const MOST_LISTED = 8;

export interface ProbeFlags extends LaunchFlags {
  readonly verbose?: boolean;
}

export const probe: CommandFactory = defineCommand<ProbeFlags>(
  "probe",
  "Start an agent, and show its ACP handshake",
  (command) => probeFlags(agentArgument(command)),
  async (invocation) =>
    invocation.report(await invocation.registry.probe(invocation.args[0] ?? "", probeOptions(invocation)), describe),
);

export function probeFlags(command: Command): Command {
  return launchFlags(command.option("-v, --verbose", "Show the agent's stderr"));
}

export function probeOptions<Flags extends ProbeFlags>(invocation: Invocation<Flags>): Flags & ProbeOptions {
  const onStderr = (text: string): unknown => process.stderr.write(text);
  return { ...launchOptions(invocation), ...(invocation.flags.verbose && { onStderr }) };
}

function describe({
  id,
  status,
  agentInfo,
  protocolVersion,
  models,
  modes,
  authMethods,
  auth,
  home,
  executor,
}: ProbeResult): string {
  const some = (choices: ProbeResult["models"]): string => {
    const more = choices.length > MOST_LISTED ? `, and ${choices.length - MOST_LISTED} more` : "";
    return (
      choices
        .slice(0, MOST_LISTED)
        .map((choice) => choice.id)
        .join(", ") + more
    );
  };
  return `${paint("green", `${id} answers ACP`)}${status === "ok" ? "" : ", and asks for a login"}\n\n${fields({
    Status: status,
    Agent: agentInfo && `${agentInfo.name} ${agentInfo.version}, protocol ${protocolVersion}`,
    Home: `${home} (${executor})`,
    Models: some(models),
    Modes: some(modes),
    "Sign-in": some(authMethods),
    Login: auth.reason,
    "Next step": status !== "ok" && auth.hint,
  })}`;
}
