import { execa } from "execa";
import { type Engine, provided, sharedNetwork, testUser } from "./engine.js";

const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

export const localEngine = (): Engine => ({
  title: "local",
  executor: "local",
  settings: {},
  env: { PATH: SYSTEM_PATH },
  network: sharedNetwork(),
  bare: (args) => [process.execPath, ...args],
});

export const sandboxEngine = (): Engine => ({
  ...localEngine(),
  title: "sandbox",
  executor: "sandbox",
  bare: (args) => ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", process.execPath, ...args],
});

export const userSandboxEngine = (): Engine => ({
  ...sandboxEngine(),
  title: "sandbox, not as root",
  user: testUser(),
});

export const dockerEngine = () =>
  containerEngine("docker", "docker", {
    PATH: `${provided("BIN")}:${SYSTEM_PATH}`,
    DOCKER_HOST: provided("DOCKER_HOST"),
  });

export const userDockerEngine = () => containerEngine("docker, not as root", "docker", dockerEngine().env, testUser());

export const podmanEngine = () =>
  containerEngine("podman", "podman", {
    PATH: `${provided("BIN")}:${SYSTEM_PATH}`,
    ...podmanFiles(provided("PODMAN")),
  });

/** Its containers have no network. */
export function rootlessPodmanEngine() {
  const folder = provided("ROOTLESS_PODMAN");
  const env = { PATH: SYSTEM_PATH, XDG_RUNTIME_DIR: `${folder}/run`, ...podmanFiles(folder) };
  return containerEngine("rootless podman", "podman", env, testUser());
}

const podmanFiles = (folder: string) => ({
  CONTAINERS_CONF: `${folder}/containers.conf`,
  CONTAINERS_STORAGE_CONF: `${folder}/storage.conf`,
});

export interface ContainerEngine extends Engine {
  /** Runs the engine's client, and gives its output. */
  client(...args: string[]): Promise<string>;
}

function containerEngine(
  title: string,
  executor: "docker" | "podman",
  env: Record<string, string>,
  user?: Engine["user"],
): ContainerEngine {
  const image = provided("IMAGE");
  const options = { env: { HOME: env.XDG_RUNTIME_DIR, ...env }, extendEnv: false, cwd: "/", ...user };
  const client = async (...args: string[]) => (await execa(executor, args, options)).stdout;
  return {
    title,
    executor,
    settings: { image },
    env,
    user,
    network: sharedNetwork(),
    client,
    leftovers: () => client("ps", "--all", "--format", "{{.Names}} {{.Labels}}"),
    bare: (args, folder) => [executor, "run", "--rm", "-i", "-v", `${folder}:${folder}:ro`, image, "node", ...args],
  };
}
