import { existsSync } from "node:fs";
import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { secretsIn } from "../../../base/redact.js";
import { quoteAll } from "../../../base/shell-quote.js";
import type { Target } from "../../executors/executor.js";
import type { Mount } from "../../executors/plan.js";
import { userAccount } from "../../launch/account.js";
import type { Place } from "../../launch/place.js";
import type { LaunchRequest } from "../../launch/resolve.js";
import { ensureTree } from "../../store/ensure.js";
import { pickVariables } from "../environment.js";
import type { DestinationWithExtras, Extras } from "../extras.js";
import { readUsersCopy } from "../user-files.js";
import { inspectNeeds, type Loan, loanVariables } from "./needs.js";
import { addonVariables } from "./placeholders.js";
import { type AddedAddon, readAdded } from "./record.js";
import { pointAtTree, wayToTree } from "./tree-link.js";

type Part = Partial<Extras>;

export async function inspectForAddons(
  request: LaunchRequest,
  home: { readonly name: string; readonly path: string },
  context: Context,
): Promise<DestinationWithExtras> {
  let addons = readAdded(home.path);
  if (addons.some(({ unsettled }) => unsettled) || !existsSync(home.path))
    addons = await (await import("./settle.js")).whileSettled(home.path, context, async (settled) => settled);
  const moved = addons.find(({ anchor }) => anchor && anchor !== home.path);
  if (moved) {
    throw new AgentError({
      code: "ADDON_FAILED",
      message: `The files of ${moved.id} name the home as ${moved.anchor}, and it is now ${home.path}`,
      hint: `Run \`kandev agent addon add ${quoteAll([request.descriptor.id, moved.id, "--home", home.name])}\``,
    });
  }

  const { loans, ...destination } = await inspectNeeds(request, addons, context);
  const bringExtras = async (place: Place): Promise<Extras> => {
    const parts = await Promise.all([
      ...loans.map((loan) => borrowed(loan, request, place, context)),
      ...addons.map((addon) => own(addon, destination.target, place, context)),
      ...addons.map((addon) => credentialsOf(addon, request.descriptor, context)),
    ]);
    return {
      trees: parts.flatMap(({ trees = [] }) => trees),
      mounts: parts.flatMap(({ mounts = [] }) => mounts),
      env: Object.assign({}, ...parts.map(({ env }) => env)),
      files: parts.flatMap(({ files = [] }) => files),
      values: parts.flatMap(({ values = [] }) => values),
      secrets: parts.flatMap(({ secrets = [] }) => secrets),
    };
  };
  return { ...destination, nodeRanges: addons.flatMap(({ node }) => node ?? []), bringExtras };
}

async function own(addon: AddedAddon, { kind, platform }: Target, place: Place, context: Context): Promise<Part> {
  const { home, seenHome } = place;
  const { spec, anchor } = addon;
  const env = addonVariables(addon, seenHome);
  // Paths that an installer recorded stay true where the home is seen elsewhere.
  const mounts: Mount[] = anchor ? [{ source: home.path, target: anchor, writable: true, role: "home" }] : [];
  if (!spec) return { env, mounts };

  const tree = await ensureTree({ ...spec, platform }, context);
  if (kind === "host") pointAtTree(home.path, addon, tree.path);
  const seen = place.join(seenHome, wayToTree(home.path, addon));
  for (const target of anchor ? [seen, place.join(anchor, wayToTree(home.path, addon))] : [seen])
    mounts.push({ source: tree.path, target, writable: false, role: "tree", digest: tree.digest });
  return { env, mounts, trees: [tree] };
}

function credentialsOf({ credentials, env: set }: AddedAddon, agent: AgentDescriptor, context: Context): Part {
  const env = pickVariables(credentials?.env ?? [], context);
  const files = (credentials?.files ?? []).flatMap((path) => {
    const theirs = readUsersCopy(agent, path, context);
    return theirs ? [{ path, base64: theirs.bytes.toString("base64") }] : [];
  });
  return { env, files, secrets: [...Object.values(env), ...secretsIn(set)] };
}

async function borrowed(
  loan: Loan,
  { options, purpose }: LaunchRequest,
  place: Place,
  context: Context,
): Promise<Part> {
  const { lender, target, credentials } = loan;
  const env = loanVariables(loan);
  if (!credentials) return { env, mounts: target.mounts };
  // `--auth env` is about the agent's own key, and must not demand the lender's.
  const auth = purpose === "login" || options.auth === "file" ? "file" : undefined;
  const asked = { auth, env: options.env, undecidedIsFine: options.auth === "env" } as const;
  const account = await userAccount(lender, asked, target, place, context);
  return { ...account, env: { ...account.env, ...env }, mounts: target.mounts };
}
