import { posix } from "node:path";
import { type AddonReference, findAddon } from "../../agents/addons-lookup.js";
import { type AgentReference, findAgent, loadCatalog, namesOf } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { versionsIn } from "../../runtime/addon-spec.js";
import { type AddedAddon, readAdded } from "../../runtime/home/extras/record.js";
import { takeOut, whileSettled } from "../../runtime/home/extras/settle.js";
import { planUndo, type Undoing } from "../../runtime/home/extras/undo.js";
import { readInHome, removeInHome } from "../../runtime/home/home-files.js";
import { markOf, readHomeRecord, seedKey } from "../../runtime/home/record.js";
import { findHome, type HomeInfo } from "../../runtime/homes.js";
import type { AddonResult, RemoveAddonOptions } from "./results.js";

export async function removeAddon(
  agent: AgentReference,
  reference: AddonReference,
  options: RemoveAddonOptions,
  context: Context,
): Promise<AddonResult> {
  const home = await findHome(agent, options, context);
  const id = (typeof reference === "string" ? reference : reference.id).trim().toLowerCase();
  const { dryRun = false } = options;
  const result = (addon?: AddedAddon, undoing?: Undoing): AddonResult => ({
    ...{ id, agent: home.agent, home: home.name, path: home.path, dryRun },
    operation: addon ? "removed" : "absent",
    packages: versionsIn(addon?.spec),
    steps: undoing ? describe(undoing) : [],
    kept: undoing?.kept ?? [],
  });
  const plan = (): Undoing => planUndo(home.path, id);

  const found = readAdded(home.path).find((addon) => addon.id === id);
  if (!found) {
    // A mistyped name is an error, and only a real add-on is absent.
    findAddon(reference, (await findAgent(agent, context)).descriptor, context);
    return result();
  }
  if (dryRun) return result(found, plan());
  return whileSettled(home.path, context, async (added) => {
    const addon = added.find((one) => one.id === id);
    if (!addon) return result();
    requireIdle(await findHome(agent, options, context));
    const undoing = plan();
    takeOut(home.path, addon, undoing);
    await withdrawLogins(home.path, addon, context);
    return result(addon, undoing);
  });
}

/** A running agent would lose files that it has yet to load. */
export function requireIdle({ agent, name, inUse }: HomeInfo): void {
  if (!inUse) return;
  throw new AgentError({
    code: "HOME_IN_USE",
    message: `No add-on can be taken out of the home \`${name}\` of ${agent} while an agent runs in it`,
    hint: "Find the run with `kandev agent ps`, and end it with `kandev agent stop <id>`",
  });
}

/** The next launch would withdraw these copies too, but there may never be one. */
async function withdrawLogins(
  home: string,
  { borrows = [], credentials: own }: AddedAddon,
  context: Context,
): Promise<void> {
  const lenders = borrows.flatMap(({ agent, credentials }) => (credentials ? agent : []));
  const agents = (await loadCatalog(context)).agents.filter((one) =>
    namesOf(one).some((name) => lenders.includes(name)),
  );
  const copied = readHomeRecord(home)?.copied ?? {};
  const borrowed = agents.flatMap(({ credentials }) => credentials?.files?.map(({ path }) => path) ?? []);
  for (const path of [...(own?.files ?? []), ...borrowed]) {
    const mark = markOf(readInHome(home, path)?.toString("base64"));
    if (mark && mark === copied[seedKey(path)]) removeInHome(home, path);
  }
}

/** A folder that goes stands for all that is in it. */
function describe({ outcome }: Undoing): string[] {
  return [...outcome]
    .filter(([path]) => !outcome.has(posix.dirname(path)))
    .map(([path, content]) => `${typeof content === "string" ? "delete" : "take its entries out of"} ${path}`)
    .reverse();
}
