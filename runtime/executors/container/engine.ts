import { join } from "node:path";
import { cached } from "../../../base/cached.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { fileFingerprint } from "../../../base/files.js";
import { addressingEnv, callEngine, type EngineName, unusable } from "./client.js";

/** What an engine can do, as far as a launch depends on it. */
export interface Engine {
  readonly command: EngineName;
  /** Whose options it takes: on some systems `docker` is podman. */
  readonly dialect: EngineName;
  readonly rootless: boolean;
  /** Docker shifts every uid, unless told not to. */
  readonly remapsUsers: boolean;
  readonly selinux: boolean;
  readonly apparmor: boolean;
  readonly cpus: number;
  readonly memoryBytes: number;
  readonly enforces: { readonly memoryBytes: boolean; readonly cpus: boolean; readonly pids: boolean };
}

interface DockerInfo {
  readonly NCPU: number;
  readonly MemTotal: number;
  readonly MemoryLimit: boolean;
  readonly CpuCfsQuota: boolean;
  readonly PidsLimit: boolean;
  readonly CgroupDriver: string;
  readonly SecurityOptions: readonly string[] | null;
}

interface PodmanInfo {
  readonly host: {
    readonly cpus: number;
    readonly memTotal: number;
    readonly cgroupControllers: readonly string[] | null;
    readonly security: { rootless: boolean; selinuxEnabled: boolean; apparmorEnabled: boolean };
  };
}

const HOUR = 3_600_000;

/** Asked again every hour, and whenever the client is pointed at another engine. */
export function describeEngine(command: EngineName, context: Context): Promise<Engine> {
  const { env, userHome, user } = context;
  if (context.os === "win32" || (command === "docker" && env.DOCKER_HOST?.startsWith("ssh:"))) throw elsewhere(command);
  const chosenIn = [
    join(env.DOCKER_CONFIG ?? join(userHome, ".docker"), "config.json"),
    join(env.XDG_CONFIG_HOME ?? join(userHome, ".config"), "containers/podman-connections.json"),
  ];
  const fingerprint = JSON.stringify([
    addressingEnv(context),
    fileFingerprint(...chosenIn),
    user,
    Math.floor(Date.now() / HOUR),
  ]);
  return cached(`engine ${command}`, fingerprint, () => askEngine(command, context), context);
}

async function askEngine(command: EngineName, context: Context): Promise<Engine> {
  const reply = await callEngine(command, ["info", "--format", "{{json .}}"], context);
  if (reply.exitCode !== 0 || !reply.stdout.startsWith("{")) throw unusable(command, reply);
  const info: (DockerInfo & { ServerErrors?: string[] }) | PodmanInfo = JSON.parse(reply.stdout);
  if ("host" in info) return { command, ...fromPodman(info) };
  // Docker's client reports on itself, and succeeds, even when no engine answers.
  if (info.ServerErrors) throw unusable(command, { ...reply, stderr: info.ServerErrors.join("\n") });
  return { command, ...fromDocker(info) };
}

function fromDocker(info: DockerInfo): Omit<Engine, "command"> {
  const has = (name: string): boolean => info.SecurityOptions?.some((line) => line.includes(`name=${name}`)) ?? false;
  const cgroups = info.CgroupDriver !== "none";
  return {
    dialect: "docker",
    rootless: has("rootless"),
    remapsUsers: has("userns"),
    selinux: has("selinux"),
    apparmor: has("apparmor"),
    cpus: info.NCPU,
    memoryBytes: info.MemTotal,
    enforces: {
      memoryBytes: cgroups && info.MemoryLimit,
      cpus: cgroups && info.CpuCfsQuota,
      pids: cgroups && info.PidsLimit,
    },
  };
}

function fromPodman({ host }: PodmanInfo): Omit<Engine, "command"> {
  const has = (controller: string): boolean => host.cgroupControllers?.includes(controller) ?? false;
  return {
    dialect: "podman",
    rootless: host.security.rootless,
    remapsUsers: false,
    selinux: host.security.selinuxEnabled,
    apparmor: host.security.apparmorEnabled,
    cpus: host.cpus,
    memoryBytes: host.memTotal,
    enforces: { memoryBytes: has("memory"), cpus: has("cpu"), pids: has("pids") },
  };
}

function elsewhere(command: EngineName): AgentError {
  return new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: `The ${command} executor mounts folders at their own paths, which takes a Unix engine on this machine`,
    hint: "On Windows run it inside WSL; for another machine use `--executor ssh --host <name>`",
  });
}
