import { Option } from "commander";
import { quoteAll } from "../../base/shell-quote.js";
import type { Installed, InstallOptions, NativeInstall, NativeInstallOptions } from "../../index.js";
import { type CommandFactory, defineCommand, type Invocation } from "../define.js";
import { executorFlags, offlineFlag } from "../launch-flags.js";
import { usageError } from "../output/failure.js";
import { fields } from "../output/table.js";

type Flags = InstallOptions & NativeInstallOptions & { readonly native?: boolean; readonly print?: boolean };

export const install: CommandFactory = defineCommand<Flags>(
  "install",
  "Install agents' adapters, or a vendor's own CLI",
  (command) =>
    executorFlags(
      offlineFlag(command.argument("<agent...>", "Ids or names, with @<version> for this command only"))
        .optionsGroup("The agent's own CLI:")
        .option("--native", "Run the vendor's install script, on this machine")
        .option("--dry-run", "Only show what would run")
        .addOption(new Option("--print", "Print a standalone script, for an image build").conflicts("dryRun"))
        .option("--script-url <url>", "A mirror of the vendor's script")
        .option("--directory <dir>", "The folder on PATH to install into"),
    ),
  async (invocation) => {
    const { registry, flags, call } = invocation;
    const options = { ...flags, ...call };
    requireAgreement(invocation);
    if (flags.print)
      await each(
        invocation,
        (agent) => registry.nativeInstallScript(agent, options),
        ({ script }) => script,
      );
    else if (flags.native) await each(invocation, (agent) => registry.installNative(agent, options), describeNative);
    else await each(invocation, (agent) => registry.install(agent, options), describe);
  },
);

function requireAgreement({ args, flags, command }: Invocation<Flags>): void {
  const given = (group: string): string | undefined =>
    command.options.find((option) => option.helpGroupHeading === group && option.attributeName() in flags)?.long;
  const [native, executor] = [given("The agent's own CLI:"), given("Executor:")];
  if (native && !flags.native) throw usageError(`\`${native}\` is for a vendor's installer`, "Add `--native`");
  if (native && executor) {
    throw usageError(
      `\`--native\` installs on this machine, and cannot take \`${executor}\``,
      "Run the script of `--print` there",
    );
  }
  if (flags.print && args.length > 1) throw usageError("`--print` takes one agent", "Run it once for each");
}

async function each<T>(
  { args, report }: Invocation<Flags>,
  act: (agent: string) => Promise<T>,
  text: (result: T) => string,
): Promise<void> {
  const results: T[] = [];
  for (const agent of args) results.push(await act(agent));
  report(args.length === 1 ? results[0] : results, () => results.map(text).join("\n"));
}

function describe({ id, package: name, version, alreadyInstalled }: Installed): string {
  return alreadyInstalled ? `${id} is already installed: ${name}@${version}` : `Installed ${id}: ${name}@${version}`;
}

function describeNative({ command, url, interpreter, env, directory, path, version, dryRun }: NativeInstall): string {
  if (!dryRun) return `Installed \`${command}\`${version ? ` ${version}` : ""} at ${path}`;
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return fields({
    "Would download": url,
    "Would run": quoteAll([...assignments, interpreter, "install.sh"]),
    "Would expect": `\`${command}\`${directory ? ` in ${directory}` : ""}`,
  });
}
