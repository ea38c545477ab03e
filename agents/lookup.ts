import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type Check, readCheckedFiles } from "../base/checked-files.js";
import type { Context } from "../base/context.js";
import { AgentError } from "../base/errors.js";
import { ifPresent } from "../base/files.js";
import { builtInAgents } from "./catalog.js";
import type { AgentDescriptor } from "./schema/descriptor.js";

/** An id or name in any letter case, perhaps with `@<version>`; or a descriptor. */
export type AgentReference = string | AgentDescriptor;

export interface Catalog {
  readonly agents: readonly AgentDescriptor[];
  /** The user's descriptors that could not be loaded. */
  readonly problems: readonly { readonly file: string; readonly error: AgentError }[];
}

export function namesOf({ id, name, aliases = [] }: AgentDescriptor): string[] {
  return [id, name.toLowerCase().normalize(), ...aliases];
}

export function builtInNamed(name: string): AgentDescriptor | undefined {
  return named(builtInAgents, name)[0];
}

export function descriptorFolder({ dirs }: Context): string {
  return join(dirs.config, "agents");
}

export async function loadCatalog(context: Context, only?: string): Promise<Catalog> {
  const folder = descriptorFolder(context);
  const files = (ifPresent(() => readdirSync(folder)) ?? [])
    .filter((file) => /^[^.].*\.json$/i.test(file) && (!only || file.toLowerCase() === `${only}.json`))
    .sort();
  if (files.length === 0) return { agents: builtInAgents, problems: [] };

  const paths = files.map((name) => join(folder, name));
  const loadCheck = async (): Promise<Check<AgentDescriptor>> =>
    (await import("./user-descriptors.js")).checkDescriptor;
  const agents = [...builtInAgents];
  const problems: { file: string; error: AgentError }[] = [];
  const taken = new Map(builtInAgents.flatMap(namesOf).map((name) => [name, "a built-in agent"]));
  for (const [index, read] of (await readCheckedFiles(paths, "descriptor", loadCheck, context)).entries()) {
    const file = paths[index] ?? "";
    if (read instanceof AgentError) problems.push({ file, error: read });
    else if (taken.has(read.id)) problems.push({ file, error: idTaken(file, read.id, taken.get(read.id)) });
    else {
      taken.set(read.id, file);
      agents.push(read);
    }
  }
  return { agents, problems };
}

export async function findAgent(
  reference: AgentReference,
  context: Context,
): Promise<{ descriptor: AgentDescriptor; version?: string }> {
  if (typeof reference !== "string") {
    if (builtInAgents.includes(reference)) return { descriptor: reference };
    return { descriptor: (await import("./user-descriptors.js")).checkDescriptor(reference) };
  }
  const at = reference.indexOf("@", 1);
  const name = (at < 0 ? reference : reference.slice(0, at)).trim().toLowerCase().normalize();
  const version = at < 0 ? undefined : reference.slice(at + 1);
  // The likeliest places come first, so that a launch does not pay for hundreds of descriptors.
  const descriptor =
    builtInNamed(name) ??
    (await loadCatalog(context, name)).agents.find(({ id }) => id === name) ??
    (await pick(name, await loadCatalog(context)));
  return { descriptor, version };
}

function named(agents: readonly AgentDescriptor[], name: string): AgentDescriptor[] {
  const byId = agents.filter(({ id }) => id === name);
  return byId.length > 0 ? byId : agents.filter((agent) => namesOf(agent).includes(name));
}

async function pick(name: string, { agents, problems }: Catalog): Promise<AgentDescriptor> {
  const [found, ...others] = named(agents, name);
  if (found && others.length === 0) return found;
  if (found) {
    const ids = [found, ...others].map(({ id }) => `\`${id}\``).join(", ");
    throw new AgentError({
      code: "UNKNOWN_AGENT",
      message: `Several agents are named \`${name}\``,
      hint: `Use an id: ${ids}`,
    });
  }
  const broken = problems.find(({ file }) => basename(file).toLowerCase() === `${name}.json`);
  if (broken) throw broken.error;
  const near = (await import("../base/suggest.js")).suggest(name, agents.flatMap(namesOf));
  const unread = problems.map(({ error }) => `\n${error.message}`).join("");
  throw new AgentError({
    code: "UNKNOWN_AGENT",
    message: `No agent is named \`${name}\`${unread}`,
    hint: near ? `Did you mean \`${near}\`?` : "Run `kandev agent list` to see them all",
  });
}

function idTaken(file: string, id: string, owner?: string): AgentError {
  const message = `The descriptor ${file} is not valid: \`id\`: \`${id}\` is taken by ${owner}`;
  return new AgentError({ code: "INVALID_CONFIG", message, hint: "Give it another id" });
}
