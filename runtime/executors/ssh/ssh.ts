import { AgentError } from "../../../base/errors.js";
import type { Executor } from "../executor.js";
import type { ExecutorSettings } from "../settings.js";

export type SshSettings = Pick<ExecutorSettings, "host">;

/** Another machine, reached by the user's own ssh with its own configuration. It needs only Node. */
export function ssh({ host: given }: SshSettings): Executor {
  const host = checkHost(given);
  return {
    name: "ssh",
    settings: { host },
    inspect: async (request, context) => (await import("./host.js")).inspectHost(host, request, context),
    start: async (plan, context) => (await import("./host.js")).startOnHost(host, plan, context),
  };
}

function checkHost(given = ""): string {
  const host = given.trim();
  // ssh puts the name into the shell commands of ProxyCommand and Match, and older releases do so unchecked.
  if (/^(?!-)(?!.*@-)[\p{L}\p{N}_.@:%+/=[\]-]+$/u.test(host)) return host;
  throw new AgentError({
    code: "USAGE",
    message: host ? `${JSON.stringify(host)} is not the name of a host` : "The `ssh` executor needs a host",
    hint: "Give `--host` an alias from ~/.ssh/config, `user@name` or `ssh://user@name:port`. Options go in that file",
  });
}
