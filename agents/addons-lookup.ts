import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Context } from "../base/context.js";
import { AgentError } from "../base/errors.js";
import { ifPresent } from "../base/files.js";
import { suggest } from "../base/suggest.js";
import { readValidJson, validate } from "../base/validate.js";
import { builtInAddons } from "./addons.js";
import { type Catalog, namesOf } from "./lookup.js";
import { type AddonDescriptor, addonSchema } from "./schema/addon.js";
import type { AgentDescriptor } from "./schema/descriptor.js";
import { shippedVersion } from "./shipped-versions.js";

/** An id in any letter case, or a descriptor. */
export type AddonReference = string | AddonDescriptor;

export function loadAddons({ dirs }: Context): { addons: AddonDescriptor[]; problems: Catalog["problems"] } {
  const folder = join(dirs.config, "addons");
  const names = (ifPresent(() => readdirSync(folder)) ?? []).filter((name) => /^[^.].*\.json$/i.test(name));
  const addons = [...builtInAddons];
  const problems: { file: string; error: AgentError }[] = [];
  for (const file of names.sort().map((name) => join(folder, name))) {
    try {
      const addon = withVersions(readValidJson(addonSchema, file, "add-on"), `add-on ${file}`);
      if (addons.some(({ id }) => id === addon.id))
        throw invalid(`add-on ${file}`, `\`id\`: \`${addon.id}\` is taken`, "Give it another id");
      addons.push(addon);
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      problems.push({ file, error });
    }
  }
  return { addons, problems };
}

export function isFor({ agents }: AddonDescriptor, agent: AgentDescriptor): boolean {
  return namesOf(agent).some((name) => agents.includes(name));
}

export function findAddon(reference: AddonReference, agent: AgentDescriptor, context: Context): AddonDescriptor {
  const addon =
    typeof reference === "string"
      ? named(reference.trim().toLowerCase(), context)
      : withVersions(validate(addonSchema, reference, "add-on"), "add-on");
  if (isFor(addon, agent)) return addon;
  throw new AgentError({
    code: "UNKNOWN_ADDON",
    message: `The add-on ${addon.id} is for ${addon.agents.join(" and ")}, not for ${agent.name}`,
    hint: `Run \`kandev agent addon list ${agent.id}\``,
  });
}

function named(name: string, context: Context): AddonDescriptor {
  const { addons, problems } = loadAddons(context);
  const found = addons.find(({ id }) => id === name);
  if (found) return found;
  const broken = problems.find(({ file }) => basename(file).toLowerCase() === `${name}.json`);
  if (broken) throw broken.error;
  const near = suggest(
    name,
    addons.map(({ id }) => id),
  );
  throw new AgentError({
    code: "UNKNOWN_ADDON",
    message: `No add-on is named \`${name}\`${problems.map(({ error }) => `\n${error.message}`).join("")}`,
    hint: near ? `Did you mean \`${near}\`?` : "Run `kandev agent addon list` to see them all",
  });
}

function withVersions(addon: AddonDescriptor, source: string): AddonDescriptor {
  const unpinned = addon.packages?.find((entry) => !shippedVersion(entry))?.package;
  if (!unpinned) return addon;
  const hint = `Add "version" beside "package"; \`npm view ${unpinned} version\` prints the newest`;
  throw invalid(source, `\`packages\`: Expected an exact version of ${unpinned}`, hint);
}

function invalid(source: string, problem: string, hint: string): AgentError {
  return new AgentError({ code: "INVALID_CONFIG", message: `The ${source} is not valid: ${problem}`, hint });
}
