import { resolve } from "node:path";
import type { AddonDescriptor, AddonStep } from "../../agents/schema/addon.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { quoteAll } from "../../base/shell-quote.js";
import { shortHash } from "../../base/short-hash.js";
import { decodeUserText, readUserFile } from "../../base/user-json.js";
import { addonSpec, versionsIn } from "../../runtime/addon-spec.js";
import { relocates } from "../../runtime/home/environment.js";
import type { AddedAddon } from "../../runtime/home/extras/record.js";

/** An add-on with its versions and the user's files settled. */
export interface Recipe {
  readonly entry: AddedAddon;
  readonly steps: readonly AddonStep[];
  /** The text of the user's files, by name. */
  readonly files: ReadonlyMap<string, string>;
  readonly keep: AddonDescriptor["keep"];
}

export function recipeFor(
  addon: AddonDescriptor,
  agent: AgentDescriptor,
  paths: Readonly<Record<string, string>>,
  context: Context,
): Recipe {
  const { id, node, borrows, env, credentials, steps = [], keep } = addon;
  requireHarmless(addon, agent);
  const names = steps.flatMap((step) => ("write" in step && step.name) || []);
  const files = new Map<string, string>();
  for (const [name, path] of Object.entries(paths)) {
    if (!names.includes(name)) {
      const hint = names.length > 0 ? `Use one of: ${names.join(", ")}` : "Drop `--file`";
      throw new AgentError({ code: "USAGE", message: `The add-on ${id} takes no file named \`${name}\``, hint });
    }
    files.set(name, decodeUserText(readUserFile(resolve(context.cwd, path), "file"), `file ${path}`));
  }
  const needs = { spec: addonSpec(addon), node, borrows, env, credentials };
  const fingerprint = shortHash(JSON.stringify([needs, steps, [...files].sort(), keep]));
  return { entry: { id, fingerprint, ...needs }, steps, files, keep };
}

/** An add-on may not undo what the agent's isolation promises. */
function requireHarmless({ id, env = {}, credentials }: AddonDescriptor, agent: AgentDescriptor): void {
  const { keys = [], files = [], token } = agent.credentials ?? {};
  const paying = [token, ...keys.map((key) => key.env), ...files.map(({ path }) => path)];
  for (const name of [...Object.keys(env), ...(credentials?.env ?? []), ...(credentials?.files ?? [])]) {
    const harm = relocates(agent, name)
      ? `would move ${agent.name}'s state out of its home`
      : paying.includes(name) && `decides who pays for ${agent.name}`;
    if (!harm) continue;
    const message = `The add-on ${id} brings ${name}, which ${harm}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Remove it from the add-on" });
  }
}

export function describeRecipe({ entry, steps }: Recipe): string[] {
  const { spec, node, borrows = [], env = {}, credentials } = entry;
  return [
    ...Object.entries(versionsIn(spec)).map(([name, version]) => `install ${name}@${version} in the store`),
    ...steps.map(describeStep),
    ...(node ? [`at launch: require Node ${node}`] : []),
    ...borrows.map(
      ({ agent, minimum, credentials }) =>
        `at launch: bring the CLI${minimum ? ` (${minimum} or newer)` : ""}${credentials ? " and the credentials" : ""} of ${agent}`,
    ),
    ...Object.keys(env).map((name) => `at launch: set ${name}`),
    ...[...(credentials?.env ?? []), ...(credentials?.files ?? [])].map((name) => `at launch: bring your ${name}`),
  ];
}

export function describeStep(step: AddonStep): string {
  if ("write" in step) return `write ${step.write}`;
  if ("merge" in step) return `merge into ${step.merge}`;
  if ("link" in step) return `link ${step.link}`;
  return `run \`${quoteAll(step.run)}\`, which may write ${step.writes.join(", ")}`;
}
