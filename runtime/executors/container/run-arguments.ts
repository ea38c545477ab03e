import { isatty } from "node:tty";
import { type Context, warn } from "../../../base/context.js";
import { writePasswd } from "../confined/accounts.js";
import { below } from "../confined/below.js";
import { arrangeMounts } from "../confined/mount-points.js";
import { writeStartScript } from "../confined/start-script.js";
import type { LaunchPlan, Mount } from "../plan.js";
import { limitOptions } from "./limits.js";
import { type Place, surveyImage } from "./look-inside.js";
import { mountOption } from "./mounts.js";
import { accountIn, confiningOptions, innerSandboxOptions } from "./privileges.js";
import { lendAuthorities } from "./trust.js";

export function containerName({ id }: LaunchPlan): string {
  return `kandev-agent-${id}`;
}

/** Writes what the container needs into the launch's temp folder, and returns the engine's arguments. */
export async function prepareRun(plan: LaunchPlan, place: Place, context: Context): Promise<string[]> {
  const { engine, image } = place;
  const { accounts, hasAuthorities } = await surveyImage(place, context);
  const ours = [
    writePasswd(plan, accountIn(engine, context), accounts),
    ...(hasAuthorities ? [] : lendAuthorities(plan)),
  ];
  const isFree = ({ target }: Mount): boolean => !plan.mounts.some((mount) => below(target, mount.target));
  const mounts = arrangeMounts([...plan.mounts, ...ours.filter(isFree)]);
  const [entrypoint, ...args] = writeStartScript(plan);
  warnOfLoopbackProxy(plan, context);
  return [
    "run",
    ...confiningOptions(engine, context),
    ...(plan.innerSandbox ? innerSandboxOptions(engine, context, plan.home.temp) : []),
    ...limitOptions(engine, plan.limits),
    // The usual keys begin with Ctrl-P, which the client would hold back from the agent.
    ...(plan.terminal && isatty(0) && isatty(1) ? ["--tty", "--detach-keys=ctrl-^,ctrl-^,ctrl-^"] : []),
    ...[
      `--name=${containerName(plan)}`,
      `--label=kandev-agent.run=${plan.id}`,
      `--label=kandev-agent.agent=${plan.agent}`,
    ],
    ...mounts.map(mountOption),
    ...[`--workdir=${plan.cwd}`, `--entrypoint=${entrypoint}`, image.id, ...args],
  ];
}

function warnOfLoopbackProxy({ env, limits }: LaunchPlan, context: Context): void {
  const loopback = /^(\w+:\/\/)?([^/]*@)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i;
  const names = Object.keys(env).filter((name) => /^(https?|all)_proxy$/i.test(name) && loopback.test(env[name] ?? ""));
  if (names.length === 0 || limits.network === "none") return;
  warn(
    context,
    `The proxy in ${names.join(" and ")} is on this machine's loopback, which a container cannot reach. ` +
      `Give an address that it can with \`--env ${names[0]}=http://<address>:<port>\``,
  );
}
