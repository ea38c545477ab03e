import { type Command, InvalidArgumentError, Option } from "commander";
import { executorNames, type LaunchOptions, type LaunchSettings, type MountOption } from "../index.js";
import type { Invocation } from "./define.js";

export interface LaunchFlags extends Omit<LaunchSettings, "mounts"> {
  readonly mount?: readonly MountOption[];
}

export function agentArgument(command: Command): Command {
  return command.argument("<agent>", "An id or name, with @<version> for this command only");
}

export function homeFlag(command: Command): Command {
  return command.option("--home <name>", "The isolated home (default: `default`)");
}

export function offlineFlag(command: Command): Command {
  return command.option("--offline", "Fail instead of downloading");
}

export function executorFlags(command: Command): Command {
  return command
    .optionsGroup("Executor:")
    .addOption(oneOf("--executor <name>", "Where the agent runs", executorNames))
    .option("--image <image>", "For docker, podman and kubernetes")
    .option("--host <destination>", "For ssh")
    .option("--context <name>", "For kubernetes")
    .option("--namespace <name>", "For kubernetes")
    .option("--pod-template <file>", "For kubernetes: a pod manifest to start from")
    .option("--volume-claim <name>", "For kubernetes: keeps homes and trees");
}

export function launchFlags(command: Command): Command {
  command
    .optionsGroup("Launch:")
    .option("--home <name>", "A named home (default: `default`), `temporary`, or `host` for your real one")
    .option("--cwd <dir>", "The workspace")
    .option("--env <NAME[=value]>", "Pass a variable on; repeatable", addVariable)
    .addOption(oneOf("--auth <source>", "Use the key or the login", ["env", "file"]))
    .option("--native-path <file>", "The agent's own CLI, in place of a search")
    .option("--strict-versions", "Refuse a native CLI that is newer than any tested")
    .option("--timeout <seconds>", "For each step of the handshake (default: 60)", positive);
  return executorFlags(offlineFlag(command))
    .option(
      "--mount <source[:target][:rw]>",
      "Show the agent another path, read-only unless `:rw`; repeatable",
      addMount,
    )
    .addOption(oneOf("--network <mode>", "`none` cuts the agent off", ["none", "default"]))
    .option("--memory <size>", "Such as 512m or 4g")
    .option("--cpus <number>", "Such as 1.5", positive)
    .option("--pids <number>", "The most processes and threads", positive)
    .option("--client-tools", "Let the agent use the client's file and terminal methods off `local`");
}

/** The library's options for a command that has `launchFlags`. */
export function launchOptions<Flags extends LaunchFlags>({ flags, call }: Invocation<Flags>): Flags & LaunchOptions {
  return { ...flags, mounts: flags.mount, ...call };
}

function oneOf(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    const choice = text.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    throw new InvalidArgumentError(`Use one of: ${choices.join(", ")}`);
  });
}

function addVariable(text: string, earlier: LaunchSettings["env"]): LaunchSettings["env"] {
  const equals = text.indexOf("=");
  return {
    ...earlier,
    ...(equals < 0 ? { [text.trim()]: true } : { [text.slice(0, equals).trim()]: text.slice(equals + 1) }),
  };
}

/** A target is an absolute path, so only `:/` divides, and a colon elsewhere is part of a name. */
function addMount(text: string, earlier: readonly MountOption[] = []): MountOption[] {
  const [, source = "", target, mode] = /^((?:[A-Za-z]:[/\\])?.*?)(?::(\/.*?))?(?::(r[ow]))?$/s.exec(text) ?? [];
  if (source === "") throw new InvalidArgumentError("Name the path to mount");
  return [...earlier, { source, target, writable: mode === "rw" }];
}

function positive(text: string): number {
  const number = Number(text);
  if (number > 0 && number < 2 ** 21) return number;
  throw new InvalidArgumentError("Expected a positive number");
}
