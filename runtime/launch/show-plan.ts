import type { AgentReference } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { MASK, redact } from "../../base/redact.js";
import type { LaunchPlan } from "../executors/plan.js";
import type { AuthStatus } from "../home/credentials/explain.js";
import type { LaunchHome } from "../home/seed.js";
import { requestLaunch } from "../launch.js";
import type { LaunchOptions } from "../launch-options.js";
import { planLaunch } from "./plan-launch.js";

/** A launch plan that is safe to print: secrets are masked, and of what the home gets there are only the names. */
export interface ShownPlan extends Omit<LaunchPlan, "home" | "executorData"> {
  readonly version: string | null;
  readonly home: Omit<LaunchHome, "seed"> & { readonly copies: readonly string[] };
  readonly auth: AuthStatus;
}

export async function showPlan(agent: AgentReference, options: LaunchOptions, caller: Context): Promise<ShownPlan> {
  const { request, context } = await requestLaunch(agent, options, caller);
  const { plan, account, tree } = await planLaunch(request, context);
  const {
    executorData: _data,
    home: { seed, ...home },
    ...rest
  } = plan;
  const hide = (text: string): string => redact(text, account.secrets);
  const isSecret = (name: string, value: string): boolean => name in account.asked || account.secrets.includes(value);
  const [command, ...args] = plan.argv;
  const copies = [
    ...seed.files.map(({ path }) => path),
    ...seed.values.map(({ path, key }) => `${path}: ${key.join(".")}`),
  ];
  return {
    ...rest,
    version: tree?.spec.version ?? null,
    argv: [command, ...args.map(hide)],
    env: Object.fromEntries(
      Object.entries(plan.env).map(([name, value]) => [name, isSecret(name, value) ? MASK : redact(value)]),
    ),
    home: { ...home, copies: [...new Set(copies)] },
    auth: account.auth,
  };
}
