import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { type AddonReference, findAddon } from "../../agents/addons-lookup.js";
import type { AgentReference } from "../../agents/lookup.js";
import { type Context, warn } from "../../base/context.js";
import { ifPresent } from "../../base/files.js";
import { versionsIn } from "../../runtime/addon-spec.js";
import { readLedger } from "../../runtime/home/extras/changes.js";
import { JsonFile } from "../../runtime/home/extras/json-edits.js";
import { inspectNeeds } from "../../runtime/home/extras/needs.js";
import { type AddedAddon, readAdded } from "../../runtime/home/extras/record.js";
import { whileSettled } from "../../runtime/home/extras/settle.js";
import { pointAtTree } from "../../runtime/home/extras/tree-link.js";
import { readInHome } from "../../runtime/home/home-files.js";
import { findHome } from "../../runtime/homes.js";
import { requestLaunch } from "../../runtime/launch.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { install } from "./install.js";
import { describeRecipe, recipeFor } from "./recipe.js";
import { requireIdle } from "./remove.js";
import type { AddAddonOptions, AddonResult } from "./results.js";

export async function addAddon(
  agent: AgentReference,
  reference: AddonReference,
  options: AddAddonOptions,
  caller: Context,
): Promise<AddonResult> {
  const { request, context } = await requestLaunch(agent, options, caller);
  const addon = findAddon(reference, request.descriptor, context);
  const home = await findHome(agent, options, context);
  const recipe = recipeFor(addon, request.descriptor, options.files ?? {}, context);
  const { entry } = recipe;
  const { dryRun = false } = options;

  const result = (operation: AddonResult["operation"], kept: readonly string[] = []): AddonResult => {
    if (addon.notice && operation !== "unchanged") warn(context, addon.notice);
    const steps = operation === "unchanged" ? [] : describeRecipe(recipe);
    const packages = versionsIn(entry.spec);
    return {
      id: entry.id,
      agent: home.agent,
      home: home.name,
      path: home.path,
      operation,
      dryRun,
      packages,
      steps,
      kept,
    };
  };
  const operationAfter = (earlier: AddedAddon | undefined): AddonResult["operation"] => {
    if (!earlier || earlier.unsettled || !existsSync(home.path)) return "added";
    return earlier.fingerprint === entry.fingerprint && isWhole(home.path, earlier) ? "unchanged" : "replaced";
  };
  const same = ({ id }: AddedAddon): boolean => id === entry.id;
  if (dryRun) return result(operationAfter(readAdded(home.path).find(same)));

  const { target } = await inspectNeeds(request, [entry], context);
  const tree = entry.spec && (await ensureTree({ ...entry.spec, platform: target.platform }, context));
  return whileSettled(home.path, context, async (added) => {
    const earlier = added.find(same);
    const operation = operationAfter(earlier);
    if (operation === "replaced") requireIdle(await findHome(agent, options, context));
    const kept = operation === "unchanged" ? [] : await install({ request, home, recipe, earlier }, context);
    if (tree && target.kind === "host") pointAtTree(home.path, entry, tree.path);
    return result(operation, kept);
  });
}

/** Whether the home still has everything that the add-on gave it, edited or not. */
function isWhole(home: string, { id, anchor = home }: AddedAddon): boolean {
  return (
    anchor === home &&
    readLedger(home, id).changes.every(({ path, edits }) => {
      if (!edits) return ifPresent(() => lstatSync(join(home, path)));
      const file = new JsonFile(readInHome(home, path), join(home, path));
      return edits.every((edit) => file.has(edit));
    })
  );
}
