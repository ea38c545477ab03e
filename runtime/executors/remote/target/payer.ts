import { AgentError } from "../../../../base/errors.js";
import { homesLogins } from "../../../home/credentials/logins.js";
import type { LaunchHome } from "../../../home/seed.js";

/** The launcher cannot see this home, so only here does it show that an inherited key would displace its login. */
export async function requireChosenPayer({ agent, path, seed }: LaunchHome): Promise<void> {
  const { keys = [], files } = seed.unchosen ?? {};
  const { own } = await homesLogins({ id: agent, name: agent, credentials: { files } }, path);
  const rival = keys.find(({ entry = "" }) => own.some((login) => login.entry === entry));
  if (!rival) return;
  throw new AgentError({
    code: "AUTH_REQUIRED",
    message: `${rival.env} is set, and would pay in place of the home's own login`,
    hint: "Add `--auth env` to use the key, or `--auth file` to use the login",
  });
}
