import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { AgentError } from "../../base/errors.js";
import { quoteAll } from "../../base/shell-quote.js";
import type { Target } from "../executors/executor.js";
import type { Variables } from "../home/environment.js";
import type { TempFile } from "../home/seed.js";
import type { Tree, TreeProgram } from "../store/tree.js";
import { archiveFor } from "../tree-spec.js";
import type { Place } from "./place.js";

type Argv = [string, ...string[]];

/** `acp` is the agent on stdio, `terminal` its own UI or login, and `{ program }` one of the tree's `programs`. */
export type Entry = "acp" | "terminal" | { readonly program: string };

export interface CommandSource {
  readonly descriptor: AgentDescriptor;
  readonly target: Target;
  readonly place: Place;
  readonly tree?: Tree;
  /** The Node and its arguments, for the tree's scripts. */
  readonly node?: Argv;
  /** Arguments to put first, by program. */
  readonly programArgs: Readonly<Record<string, readonly string[]>>;
}

export interface Command {
  readonly argv: Argv;
  readonly env: Variables;
  readonly files: readonly TempFile[];
}

/** The program of the tree that an entry starts, or `undefined` if it starts the native CLI. */
export function programName(
  { adapter, native, terminal }: AgentDescriptor,
  tree: Tree | undefined,
  entry: Entry,
): string | undefined {
  if (!tree) return undefined;
  if (typeof entry === "object") return entry.program;
  if (entry === "terminal" && terminal?.program) return terminal.program;
  if (entry === "terminal" && native) return undefined;
  return adapter?.program && tree.programs[adapter.program] ? adapter.program : "main";
}

export function needsNode(descriptor: AgentDescriptor, tree: Tree | undefined, entry: Entry): boolean {
  const helpers = entry === "acp" ? Object.entries(descriptor.programs ?? {}).filter(([, { env }]) => env) : [];
  return [programName(descriptor, tree, entry) ?? "", ...helpers.map(([name]) => name)].some(
    (name) => tree?.programs[name]?.kind === "node",
  );
}

export function buildCommand(source: CommandSource, entry: Entry, args: readonly string[]): Command {
  const { descriptor, target, tree } = source;
  const { adapter, native, archive } = descriptor;
  const name = programName(descriptor, tree, entry);
  const program: Argv = name === undefined ? [target.native?.path ?? ""] : programArgv(source, name);
  if (entry !== "acp") return { argv: [...program, ...args], env: {}, files: [] };

  const download = archive && archiveFor(descriptor, target.platform);
  const own = tree ? (adapter ?? download)?.args : (native?.acpOn?.[target.platform.os as "linux"] ?? native?.acp);
  const { env, files } = helperPrograms(source);
  if (native?.env && target.native) env[native.env] = target.native.path;
  return { argv: [...program, ...(own ?? []), ...args], env: { ...adapter?.env, ...download?.env, ...env }, files };
}

function programArgv(source: CommandSource, name: string): Argv {
  const { descriptor, place, tree, node, programArgs } = source;
  const program: TreeProgram | undefined = tree?.programs[name];
  if (!tree || !program) {
    throw new AgentError({
      code: "UNSUPPORTED",
      message: `${tree?.spec.package}@${tree?.spec.version} has no program \`${name}\``,
      hint: `Go back to the shipped version with \`kandev agent unpin ${descriptor.id}\``,
    });
  }
  const argv: Argv = [place.join(place.seenTree(tree), program.file), ...(programArgs[name] ?? [])];
  const interpreter = name === "main" && descriptor.adapter?.interpreter;
  if (interpreter) return [...programArgv(source, interpreter), ...argv];
  return program.kind === "node" && node ? [...node, ...argv] : argv;
}

/**
 * Tells the adapter where its other programs are. One that needs more than its path gets a script that `exec`s it, so
 * that it runs on the adapter's Node while PATH stays the user's.
 */
function helperPrograms(source: CommandSource): { env: Variables; files: TempFile[] } {
  const env: Variables = {};
  const files: TempFile[] = [];
  const windows = source.target.platform.os === "win32";
  for (const [name, { env: variable }] of Object.entries(source.descriptor.programs ?? {})) {
    if (!variable || !source.tree?.programs[name]) continue;
    const argv = programArgv(source, name);
    const path = `programs/${name}${windows ? ".cmd" : ""}`;
    env[variable] = argv.length === 1 ? argv[0] : source.place.inTemp(path);
    if (argv.length > 1) files.push({ path, content: (windows ? batchFile : shellScript)(argv), executable: true });
  }
  return { env, files };
}

function shellScript(argv: Argv): string {
  return `#!/bin/sh\nexec ${quoteAll(argv)} "$@"\n`;
}

function batchFile(argv: Argv): string {
  return `@${argv.map((word) => `"${word.replaceAll("%", "%%").replaceAll('"', '""')}"`).join(" ")} %*\r\n`;
}
