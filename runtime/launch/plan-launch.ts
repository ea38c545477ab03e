import { realpathSync } from "node:fs";
import type { Context, Program } from "../../base/context.js";
import { randomId } from "../../base/files.js";
import type { Executor, Target } from "../executors/executor.js";
import type { LaunchPlan, Mount } from "../executors/plan.js";
import { cannotEnforce } from "../executors/refusals.js";
import { certificates, homeVariables, inheritedVariables } from "../home/environment.js";
import { inspectWithExtras } from "../home/extras.js";
import { GIT_CONFIG, gitFiles, readGitSettings } from "../home/git.js";
import type { TempFile } from "../home/seed.js";
import type { Tree } from "../store/tree.js";
import { type Account, nobodysAccount, userAccount } from "./account.js";
import { buildCommand } from "./command.js";
import { type Place, placeLaunch, workspaceOf } from "./place.js";
import { useCache } from "./primed-cache.js";
import { type LaunchRequest, resolvePrograms } from "./resolve.js";

export interface PlannedLaunch {
  readonly request: LaunchRequest;
  readonly executor: Executor;
  readonly target: Target;
  readonly tree?: Tree;
  /** The adapter's tree, a downloaded Node's, and those of the home's add-ons. */
  readonly trees: readonly Tree[];
  readonly account: Account;
  readonly plan: LaunchPlan;
  /** Temp files to write while the agent starts, before it is sent anything. */
  lateFiles(): Promise<readonly TempFile[]>;
  /** A shared cache that is still to be primed. */
  readonly unprimed?: string;
}

/** descriptor → target → version → tree → home → launch plan. It may install, and writes to no home. */
export async function planLaunch(request: LaunchRequest, context: Context): Promise<PlannedLaunch> {
  const { descriptor, options, entry = "acp", purpose } = request;
  const throwAway = purpose === "trial" || purpose === "prime";
  const home = throwAway ? "temporary" : (options.home ?? "default");
  const { executor, target, limits, nodeRanges, bringExtras } = await inspectWithExtras(request, home, context);
  if (options.mounts?.length && target.kind !== "confined") throw cannotEnforce(executor.name, "--mount");

  const id = randomId();
  const place = placeLaunch(descriptor, home, id, target, context);
  const workspace = throwAway ? undefined : workspaceOf(options.cwd, target, context);
  const usersMounts =
    target.kind === "confined"
      ? (await import("./mounts.js")).userMounts(workspace, options.mounts ?? [], context)
      : [];
  const auth = purpose === "login" ? "file" : options.auth;
  const signsIn = entry === "acp" && options.terminal && Boolean(options.args?.length);
  const account =
    purpose === "prime"
      ? await nobodysAccount(descriptor, context)
      : await userAccount(
          descriptor,
          { auth, env: options.env, undecidedIsFine: throwAway || signsIn },
          target,
          place,
          context,
        );

  const hasOwnGit = workspace !== undefined && place.home.kind !== "host";
  const readGit = async (): Promise<TempFile[]> =>
    hasOwnGit
      ? gitFiles(await readGitSettings(target.kind === "remote" ? context.cwd : workspace, context), place.inTemp)
      : [];
  // Asking git is the slowest step of a warm launch, and no tool runs before the client's first message.
  const gitCanWait = target.kind !== "remote" && !options.terminal;
  const [git, { tree, node }, extras] = await Promise.all([
    gitCanWait ? [] : readGit(),
    resolvePrograms(request, target, context, nodeRanges),
    bringExtras(place),
  ]);
  const cache = useCache(
    { descriptor, executor: executor.name, target, place, tree, node },
    request.draftCache,
    context,
  );
  const nodeArgv: [string, ...string[]] | undefined = node && [
    node.path,
    ...(descriptor.adapter?.nodeArgs ?? []),
    ...cache.nodeArgs,
  ];
  const command = buildCommand(
    { descriptor, target, place, tree, node: nodeArgv, programArgs: account.programArgs },
    entry,
    options.args ?? [],
  );
  const trust = certificates(context, target.kind === "host" ? undefined : place.inTemp);

  const env = {
    ...inheritedVariables(target.runsHostPrograms, context),
    ...target.env,
    ...trust.env,
    ...extras.env,
    ...account.env,
    ...descriptor.env?.set,
    ...(target.kind === "confined" && descriptor.env?.confined),
    ...(purpose === "login" && descriptor.login?.env),
    ...cache.env,
    ...command.env,
    ...homeVariables(target.platform.os, place.seenHome, place.seenTemp),
    ...(hasOwnGit && { GIT_CONFIG_GLOBAL: place.inTemp(GIT_CONFIG) }),
    ...account.asked,
  };
  const temp = [...command.files, ...cache.files, ...trust.files, ...git];
  const seed = {
    files: [...extras.files, ...account.files],
    values: [...extras.values, ...account.values],
    temp,
    unchosen: account.unchosen,
  };
  const plan: LaunchPlan = {
    id,
    agent: descriptor.id,
    executor: executor.name,
    argv: command.argv,
    env,
    cwd: workspace ?? place.seenTemp,
    home: { ...place.home, seed },
    mounts:
      target.kind === "host"
        ? []
        : [...ownMounts(target, place, tree, node), ...extras.mounts, ...cache.mounts, ...usersMounts],
    limits,
    terminal: options.terminal ?? false,
    innerSandbox: descriptor.innerSandbox,
    executorData: target.executorData,
  };
  return {
    request,
    executor,
    target,
    tree,
    trees: [tree, node?.tree, ...extras.trees].filter((one) => one !== undefined),
    account: { ...account, secrets: [...account.secrets, ...extras.secrets] },
    plan,
    lateFiles: gitCanWait ? readGit : async () => [],
    unprimed: entry === "acp" ? cache.unprimed : undefined,
  };
}

function ownMounts(target: Target, place: Place, tree: Tree | undefined, node: Program | undefined): Mount[] {
  const mounts: Mount[] = [
    { source: place.home.path, target: place.seenHome, writable: true, role: "home" },
    { source: place.home.temp, target: place.seenTemp, writable: true, role: "temp" },
    ...(target.mounts ?? []),
  ];
  if (tree)
    mounts.push({
      source: tree.path,
      target: place.seenTree(tree),
      writable: false,
      role: "tree",
      digest: tree.digest,
    });
  if (node && target.runsHostPrograms)
    mounts.push({ source: realpathSync(node.path), target: node.path, writable: false, role: "program" });
  return mounts;
}
