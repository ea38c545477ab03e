import { execFile } from "node:child_process";
import type { Context } from "../../../base/context.js";
import { AgentError, hasCode } from "../../../base/errors.js";
import { quoteAll } from "../../../base/shell-quote.js";
import { suggest } from "../../../base/suggest.js";
import { clientMissing } from "../remote/connection.js";
import type { KubernetesSettings } from "./kubernetes.js";

const REQUEST_MS = 60_000;

interface Kubeconfig {
  readonly "current-context"?: string;
  readonly contexts?: readonly { name: string; context: { cluster: string; namespace?: string } }[];
  readonly clusters?: readonly { name: string; cluster: { server: string } }[];
}

/** Fixes the context and namespace, so that switching them in another terminal cannot misdirect a later command. */
export async function resolveScope(
  settings: KubernetesSettings,
  context: Context,
): Promise<{ scope: string[]; server?: string }> {
  const config: Kubeconfig = JSON.parse(await kubectl([], ["config", "view", "--output=json"], context));
  const name = settings.context ?? config["current-context"];
  // Without one, kubectl may still find the cluster in which it runs.
  if (!name) return { scope: settings.namespace ? [`--namespace=${settings.namespace}`] : [] };
  const chosen = config.contexts?.find((entry) => entry.name === name)?.context;
  if (!chosen) {
    const near = suggest(name, config.contexts?.map((entry) => entry.name) ?? []);
    const hint = near ? `Did you mean \`${near}\`?` : "List the contexts with `kubectl config get-contexts`";
    throw new AgentError({ code: "EXECUTOR_UNAVAILABLE", message: `kubectl has no context \`${name}\``, hint });
  }
  return {
    scope: [`--context=${name}`, `--namespace=${settings.namespace ?? chosen.namespace ?? "default"}`],
    server: config.clusters?.find((entry) => entry.name === chosen.cluster)?.cluster.server,
  };
}

/** Runs one short command and gives its output. It is not aborted, since what it makes must be known to be removed. */
export function kubectl(scope: readonly string[], args: string[], { env, cwd }: Context, input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, cwd, timeout: REQUEST_MS, maxBuffer: 2 ** 26, windowsHide: true };
    const child = execFile("kubectl", [...scope, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (hasCode(error, "ENOENT")) return reject(clientMissing("kubectl"));
      // The client's own log lines only repeat its conclusion.
      const said = stderr.replace(/^[EWI]\d{4} .*\n/gm, "").trim();
      const problem = error.killed ? `had no answer in ${REQUEST_MS / 1000} s` : `failed: ${said || error.message}`;
      const message = `\`kubectl ${args[0]}\` ${problem}`;
      reject(new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint: accessHint(scope) }));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

export function accessHint(scope: readonly string[]): string {
  const check = quoteAll(["kubectl", ...scope, "auth", "can-i", "--list"]);
  return `Check the cluster with \`${check}\`. A launch must create, get, list, watch and delete pods, and create pods/exec`;
}
