import { execFile } from "node:child_process";
import { pathFolders } from "../../../agents/discovery/search.js";
import type { Captured } from "../../../base/capture.js";
import type { Context } from "../../../base/context.js";
import { AgentError, hasCode } from "../../../base/errors.js";

export type EngineName = "docker" | "podman";

export interface Call {
  readonly input?: string;
  /** 0 for no deadline. */
  readonly seconds?: number;
}

/** The variables that choose an engine and say how to reach it. None is a secret. */
const ADDRESSING =
  /^(HOME|PATH|USER|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|XDG_(CONFIG_HOME|DATA_HOME|RUNTIME_DIR)|DOCKER_(HOST|CONTEXT|CONFIG|CERT_PATH|TLS|TLS_VERIFY|API_VERSION)|CONTAINER_(HOST|CONNECTION|SSHKEY)|CONTAINERS_\w+|STORAGE_(DRIVER|OPTS))$/;

/** The client runs in the caller's environment, never in the agent's, and not from a folder that an agent can write. */
export function clientEnv(context: Context, names = /./): Record<string, string> {
  const entries = Object.entries(context.env).filter(([name, value]) => value !== undefined && names.test(name));
  return { ...Object.fromEntries(entries), PATH: pathFolders(context).join(":") };
}

export function addressingEnv(context: Context): Record<string, string> {
  return clientEnv(context, ADDRESSING);
}

/** Runs the engine's client to its end. A failure of the command is a reply like any other. */
export function callEngine(engine: EngineName, args: string[], context: Context, call: Call = {}): Promise<Captured> {
  const { input, seconds = 120 } = call;
  const options = { env: clientEnv(context), cwd: "/", signal: context.signal, timeout: seconds * 1000 };
  return new Promise((resolve, reject) => {
    const child = execFile(engine, args, { ...options, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      if (context.signal?.aborted) return reject(context.signal.reason);
      if (hasCode(error, "ENOENT", "EACCES")) return reject(notInstalled(engine, error));
      const exitCode = typeof error?.code === "number" ? error.code : Number(error !== null);
      resolve({ exitCode, stdout, stderr, timedOut: error?.killed === true });
    });
    // A client that fails at once does not read its input, and says why itself.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The last lines that a failed call wrote. */
export function complaint({ stderr, exitCode, timedOut }: Captured): string {
  if (timedOut) return "it did not answer in time";
  return stderr.trim().split("\n").slice(-3).join(" ").slice(-600) || `it ended with code ${exitCode}`;
}

export function unusable(engine: EngineName, reply: Captured): AgentError {
  const denied = engine === "docker" && /permission denied/i.test(reply.stderr);
  return new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: `\`${engine}\` is installed but does not work: ${complaint(reply)}`,
    hint: denied
      ? 'Join its group with `sudo usermod -aG docker "$USER"` and log in again, or use `--executor podman`'
      : `Start the engine, until \`${engine} info\` passes`,
  });
}

function notInstalled(engine: EngineName, cause: unknown): AgentError {
  return new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: `There is no \`${engine}\` on PATH that can be run`,
    hint: `Install ${engine}, or use \`--executor sandbox\`, which needs only bubblewrap`,
    cause,
  });
}

export function removalArguments(dialect: EngineName, container: string): string[] {
  // Podman would first wait ten seconds.
  return ["rm", "--force", "--volumes", ...(dialect === "podman" ? ["--time=0"] : []), container];
}
