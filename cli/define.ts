import { constants } from "node:os";
import { Command } from "commander";
import { type CallOptions, openRegistry, type ProgressEvent, type Registry, type RegistryOptions } from "../index.js";
import { reportFailure } from "./output/failure.js";
import { showProgress } from "./output/progress.js";
import { print, printJson } from "./output/style.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface CommonFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
  readonly offline?: boolean;
}

/** What a command's action works with. */
export interface Invocation<Flags = object> {
  readonly registry: Registry;
  readonly args: readonly string[];
  readonly flags: Flags & CommonFlags;
  /** For every call of the library: Ctrl-C, progress and `--offline`. */
  readonly call: CallOptions & { readonly signal: AbortSignal };
  readonly command: Command;
  /** Prints `data` with `--json`, and otherwise the text. */
  report<T>(data: T, text: (data: T) => string): void;
}

/** An action returns its exit code, or nothing for 0. */
export type Action<Flags> = (invocation: Invocation<Flags>) => Promise<number | undefined> | Promise<void>;

export type CommandFactory = (host: RegistryOptions) => Command;

/** A command with the flags that all have, and one way to print, fail and be interrupted. */
export function defineCommand<Flags = object>(
  name: string,
  description: string,
  declare: (command: Command) => unknown,
  action: Action<Flags>,
): CommandFactory {
  return (host) => {
    const command = new Command(name).description(description);
    declare(command);
    command
      .optionsGroup("Output:")
      .option("--json", "Print one JSON document")
      .option("-q, --quiet", "Print no progress or warnings");
    return command.action(async () => {
      process.exitCode = await invoke(command, action, host);
    });
  };
}

/** A command that only holds others, such as `home`. */
export function defineGroup(name: string, description: string, members: readonly CommandFactory[]): CommandFactory {
  return (host) =>
    members.reduce((group, member) => group.addCommand(member(host)), new Command(name).description(description));
}

async function invoke<Flags>(command: Command, action: Action<Flags>, host: RegistryOptions): Promise<number> {
  const flags = command.opts() as Flags & CommonFlags;
  const progress = showProgress(flags.quiet ?? false);
  const abort = new AbortController();
  let handedOver = false;
  let interrupted: number | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    // Ctrl-C is then for the program that has the terminal.
    if (signal === "SIGINT" && handedOver) return;
    // A second one is obeyed at once; the next command cleans up.
    if (interrupted) process.exit(interrupted);
    interrupted = 128 + constants.signals[signal];
    abort.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const onProgress = (event: ProgressEvent): void => {
    if (event.type !== "started") progress.onProgress(event);
    else {
      progress.clear();
      handedOver = event.terminal;
    }
  };
  const invocation = (registry: Registry): Invocation<Flags> => ({
    registry,
    args: command.args,
    flags,
    call: { signal: abort.signal, onProgress, offline: flags.offline },
    command,
    report(data, text): void {
      progress.clear();
      if (flags.json) printJson(data);
      else print(text(data));
    },
  });
  try {
    const code = await action(invocation(await openRegistry(host)));
    return interrupted ?? code ?? 0;
  } catch (error) {
    progress.clear();
    return interrupted ?? reportFailure(error, flags.json ?? false);
  } finally {
    progress.clear();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}
