import { posix, win32 } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Directories {
  /** The config file, the user's descriptors and the operator's pins. */
  readonly config: string;
  /** Trees, locks, tokens and the records of running agents. */
  readonly data: string;
  /** What can be fetched or computed again. */
  readonly cache: string;
  readonly homes: string;
}

interface Account {
  readonly env: Environment;
  readonly os: string;
  readonly userHome: string;
  readonly cwd: string;
}

export function locateDirectories({ env, os, userHome, cwd }: Account): Directories {
  const { join, resolve, isAbsolute } = os === "win32" ? win32 : posix;
  if (env.KANDEV_AGENT_DIR) {
    const root = resolve(cwd, env.KANDEV_AGENT_DIR);
    const [config, data] = [join(root, "config"), join(root, "data")];
    return { config, data, cache: join(root, "cache"), homes: join(root, "homes") };
  }
  // The XDG specification says to ignore a relative path.
  const folder = (variable: string, unix: string, windows: string): string => {
    const chosen = env[variable];
    if (chosen && isAbsolute(chosen)) return join(chosen, "kandev-agent");
    if (os !== "win32") return join(userHome, unix, "kandev-agent");
    return join(env.LOCALAPPDATA ?? join(userHome, "AppData", "Local"), "kandev-agent", windows);
  };
  return {
    config: folder("XDG_CONFIG_HOME", ".config", "config"),
    data: folder("XDG_DATA_HOME", ".local/share", "data"),
    cache: folder("XDG_CACHE_HOME", ".cache", "cache"),
    homes: join(userHome, ".kandev-agent"),
  };
}
