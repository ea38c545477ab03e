import { isatty } from "node:tty";
import type { Command } from "commander";
import { quoteAll } from "../../base/shell-quote.js";
import type { AgentExit, ShownPlan } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument, type LaunchFlags, launchFlags, launchOptions } from "../launch-flags.js";
import { reportFailure, usageError } from "../output/failure.js";
import { note } from "../output/style.js";
import { fields } from "../output/table.js";

export const run: CommandFactory = defineCommand<LaunchFlags & { dryRun?: boolean }>(
  "run",
  "Run an agent on stdio, for an ACP client",
  (command) =>
    launchFlags(
      agentArgument(command)
        .argument("[args...]", "For the agent, after --")
        .option("--dry-run", "Print the launch plan, secrets masked")
        // A client's sign-in button appends the agent's own arguments to our command.
        .allowUnknownOption(),
    ),
  async (invocation) => {
    const {
      registry,
      args: [agent = "", ...rest],
      flags,
      command,
      report,
    } = invocation;
    const options = {
      ...launchOptions(invocation),
      args: await agentArguments(rest, command),
      terminal: isatty(0) && rest.length > 0,
    };
    if (flags.dryRun) {
      report(await registry.plan(agent, options), describe);
      return 0;
    }
    const launched = await registry.launch(agent, options);
    if (options.terminal) return exitCodeOf(await launched.exited);

    if (isatty(0) && !flags.quiet)
      note(
        `Waiting for an ACP client on stdin; Ctrl-C ends it. To chat, use \`kandev agent tui ${quoteAll([agent])}\``,
      );
    process.stdin.on("error", launched.stop).pipe(launched.stdin);
    launched.stdout.pipe(process.stdout, { end: false }).on("error", launched.stop);
    launched.stderr.pipe(process.stderr, { end: false }).on("error", () => {});
    const exit = await launched.exited;
    process.stdin.destroy();
    return exitCodeOf(exit);
  },
);

export function exitCodeOf({ code, error }: AgentExit): number {
  if (error) reportFailure(error, false);
  return code;
}

/** Unknown options are the agent's, unless they look like one of ours: a mistyped `--executor` must not run locally. */
async function agentArguments(rest: readonly string[], command: Command): Promise<string[]> {
  let root = command;
  while (root.parent) root = root.parent;
  const raw: string[] = Reflect.get(root, "rawArgs");
  const quoted = raw.includes("--") ? raw.slice(raw.indexOf("--") + 1) : [];
  const appended = rest.slice(0, rest.length - quoted.length).filter((word) => word !== "--");
  if (appended.length > 0) {
    const { isSlipOf } = await import("../../base/suggest.js");
    for (const [flag = ""] of appended.map((word) => word.split("="))) {
      const meant = flag.startsWith("-") && command.options.find(({ long = "" }) => isSlipOf(flag, long))?.long;
      if (meant)
        throw usageError(
          `Unknown option \`${flag}\``,
          `Did you mean \`${meant}\`? The agent's own options go after \`--\``,
        );
    }
  }
  return [...appended, ...quoted];
}

function describe({ executor, argv, cwd, home, auth, env, mounts, limits }: ShownPlan): string {
  const section = (title: string, lines: readonly string[]): string =>
    lines.length > 0 ? `\n\n${title}\n  ${lines.join("\n  ")}` : "";
  const limited = Object.entries(limits).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  return [
    fields({
      Command: quoteAll(argv),
      Executor: executor,
      Workspace: cwd,
      Home: home.path,
      Login: auth.reason,
      Limits: limited.join(" "),
    }),
    section(
      "Environment",
      Object.entries(env)
        .map(([name, value]) => `${name}=${value}`)
        .sort(),
    ),
    section("Copied into the home", home.copies),
    section(
      "Mounts",
      mounts.map(
        ({ source, target, writable, role }) =>
          `${source} -> ${target} (${role}, ${writable ? "writable" : "read-only"})`,
      ),
    ),
  ].join("");
}
