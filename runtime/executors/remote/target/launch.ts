import { accessSync, chmodSync, constants, mkdirSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Context } from "../../../../base/context.js";
import { AgentError, hasCode } from "../../../../base/errors.js";
import { prepareHome } from "../../../home/prepare.js";
import { withoutRelocating } from "../../image-variables.js";
import type { LaunchPlan } from "../../plan.js";
import type { Command, Survey } from "../messages.js";
import { gatherFacts, searchPath } from "./facts.js";
import { reapAbandoned, recordLaunch } from "./launch-records.js";
import { runOnTerminal } from "./on-terminal.js";
import { settlePayer } from "./payer.js";
import type { Post } from "./post.js";
import { runCommand } from "./run-command.js";
import { holdTrees } from "./trees.js";

/** Of a container's variables, those that describe the supervisor's shell or the cluster. */
const NOT_FOR_THE_AGENT = /^(KUBERNETES_(SERVICE_|PORT)|(OLD)?PWD$|SHLVL$|_$)/;

export async function launch(plan: LaunchPlan, post: Post, context: Context): Promise<void> {
  const survey = plan.executorData as Survey;
  checkFacts(survey, context);
  if (plan.cwd === survey.facts.cwd) mkdirSync(plan.cwd, { recursive: true, mode: 0o700 });
  if (plan.cwd !== plan.home.temp) checkFolder(plan.cwd);
  const dropDamaged = await holdTrees(plan, post);

  const release = recordLaunch(survey.facts.homes, plan);
  const reaping = reapAbandoned(survey.facts.homes, context);
  try {
    await prepareHome(plan.home);
    const env = await settlePayer(plan);
    // A pod's volume hands its setgid bit down.
    chmodSync(plan.home.temp, 0o700);
    const command = commandOf({ ...plan, env }, survey, context);
    await (plan.terminal ? runOnTerminal(command, post, dropDamaged) : runCommand(command, post, context, dropDamaged));
  } finally {
    release();
    await reaping;
  }
}

function checkFacts({ site, facts }: Survey, context: Context): void {
  if (JSON.stringify(gatherFacts(site, Object.keys(facts.stamps), context)) === JSON.stringify(facts)) return;
  throw new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: "The platform, Node or the agent's own program changed after the launch was planned",
    hint: "Run the command again. If one name stands for several machines, they must be alike",
    details: { staleTarget: true },
  });
}

function checkFolder(cwd: string): void {
  const refuse = (problem: string): AgentError => {
    const hint = "`--cwd` takes the absolute path of a folder on the target. Nothing is copied there from this machine";
    return new AgentError({ code: "USAGE", message: `The working directory ${cwd} ${problem}`, hint });
  };
  if (!isAbsolute(cwd)) throw refuse("is not an absolute path");
  try {
    accessSync(`${cwd}/`, constants.X_OK);
  } catch (error) {
    throw refuse(hasCode(error, "ENOENT") ? "does not exist" : "is not a folder that can be entered");
  }
}

function commandOf(
  { argv, env, cwd, terminal, id }: LaunchPlan,
  { site, path, relocating }: Survey,
  context: Context,
): Command {
  const inherited = site.kind === "container" ? Object.entries(withoutRelocating(context.env, relocating)) : [];
  const own = inherited.filter(([name]) => !NOT_FOR_THE_AGENT.test(name));
  const current = env.PATH && { PATH: env.PATH.replace(path, () => searchPath(context)) };
  return { argv, env: { ...Object.fromEntries(own), ...env, ...current }, cwd, terminal, runId: id };
}
