import { isatty } from "node:tty";
import { Option } from "commander";
import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument, type LaunchFlags, launchFlags, launchOptions } from "../launch-flags.js";
import { ask } from "../output/ask.js";
import { usageError } from "../output/failure.js";
import { exitCodeOf } from "./run.js";

export const login: CommandFactory = defineCommand<LaunchFlags & { token?: boolean; forgetToken?: boolean }>(
  "login",
  "Sign an agent in, inside its isolated home",
  (command) =>
    launchFlags(
      agentArgument(command)
        .argument("[args...]", "For the agent's login, after --")
        .option("--token", "Read a long-lived token from stdin, and keep it for all of the agent's homes")
        .addOption(new Option("--forget-token", "Delete that token").conflicts("token")),
    ),
  async (invocation) => {
    const {
      registry,
      args: [agent = "", ...args],
      flags,
      call,
      report,
    } = invocation;
    if (!flags.token && !flags.forgetToken)
      return exitCodeOf(await registry.login(agent, { ...launchOptions(invocation), args }));
    if (args.length > 0)
      throw usageError(
        "A token is read from stdin, since other users can see arguments",
        `Run \`kandev agent login ${agent} --token < token.txt\``,
      );
    await registry.setToken(agent, flags.token ? await readToken(call.signal) : null, call);
    report({ agent, token: flags.token ? "stored" : "deleted" }, ({ token }) => `The token for ${agent} is ${token}`);
    return 0;
  },
);

async function readToken(signal: AbortSignal): Promise<string> {
  return isatty(0) ? ask("Token: ", signal, false) : (await import("node:stream/consumers")).text(process.stdin);
}
