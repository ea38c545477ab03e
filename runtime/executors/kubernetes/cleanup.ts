import { delimiter, resolve } from "node:path";
import type { Context } from "../../../base/context.js";
import type { Cleanup } from "../executor.js";
import type { Survey } from "../remote/messages.js";

export const RUN_LABEL = "app.kubernetes.io/instance";

/** The plan's `executorData`. */
export interface PodData extends Survey {
  /** The kubectl flags that name the context and namespace, as they were when the launch began. */
  readonly scope: readonly string[];
}

/** What kubectl and the usual credential plugins need in order to find their files. None is a secret. */
const LOCATING =
  /^(PATH|HOME|USERPROFILE|SYSTEMROOT|XDG_\w+|KUBERNETES_SERVICE_(HOST|PORT)|AWS_(PROFILE|REGION|\w+_FILE)|CLOUDSDK_CONFIG|AZURE_CONFIG_DIR)$/;

export function deletePods(runId: string, scope: PodData["scope"], { env, cwd }: Context): Cleanup {
  // A proxy's address may hold a password.
  const keeps = (name: string, value = "@"): boolean =>
    LOCATING.test(name) || (/^(https|no)_proxy$/i.test(name) && !value.includes("@"));
  const kept = Object.entries(env).filter((entry): entry is [string, string] => keeps(...entry));
  const files = env.KUBECONFIG?.split(delimiter).flatMap((file) => (file ? resolve(cwd, file) : []));
  return {
    argv: ["kubectl", ...scope, "delete", "pods", `--selector=${RUN_LABEL}=${runId}`],
    env: { ...Object.fromEntries(kept), ...(files && { KUBECONFIG: files.join(delimiter) }) },
  };
}
