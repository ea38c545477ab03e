import { AgentError } from "../../../../base/errors.js";
import { homesLogins } from "../../../home/credentials/logins.js";
import type { LaunchPlan } from "../../plan.js";

/**
 * The launcher cannot see this home, so only here does a login of its own show. A token gives way to it, and an
 * inherited key stops the launch. Returns the environment to start with.
 */
export async function settlePayer({ home: { agent, path, seed }, env }: LaunchPlan): Promise<LaunchPlan["env"]> {
  const { keys = [], files, tokens = [] } = seed.unchosen ?? {};
  const { own } = await homesLogins({ id: agent, name: agent, credentials: { files } }, path);
  const rival = keys.find(({ entry = "" }) => own.some((login) => login.entry === entry));
  const displaced = own.some(({ entry }) => entry === "") ? tokens : [];
  if (!rival) return Object.fromEntries(Object.entries(env).filter(([name]) => !displaced.includes(name)));
  throw new AgentError({
    code: "AUTH_REQUIRED",
    message: `${rival.env} is set, and would pay in place of the home's own login`,
    hint: "Add `--auth env` to use the key, or `--auth file` to use the login",
  });
}
