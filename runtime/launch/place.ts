import { realpathSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { Target } from "../executors/executor.js";
import { homeFolder } from "../home/locate.js";
import type { LaunchHome } from "../home/seed.js";
import type { Tree } from "../store/tree.js";

/** The longest socket path that macOS takes; Linux takes four bytes more. */
const SOCKET_BYTES = { darwin: 103, other: 107 };

/** Where a launch's things lie, and where the agent sees them. */
export interface Place {
  readonly home: Omit<LaunchHome, "seed">;
  readonly seenHome: string;
  readonly seenTemp: string;
  inTemp(path: string): string;
  seenTree(tree: Tree): string;
  /** Joins in the target's own manner. */
  join(...parts: string[]): string;
}

export function placeLaunch(
  descriptor: AgentDescriptor,
  asked: string,
  id: string,
  target: Target,
  context: Context,
): Place {
  const kind = asked === "host" || asked === "temporary" ? asked : "named";
  if (kind === "host" && target.kind !== "host") {
    const hint = "Drop `--home host`, or use `--executor local`";
    throw new AgentError({ code: "USAGE", message: "`--home host` works on the `local` executor only", hint });
  }
  const joinThere = target.kind === "host" ? join : posix.join;
  const joinAtHome = target.homes ? posix.join : join;
  const homes = target.homes ?? context.dirs.homes;
  const name = kind === "temporary" ? `tmp-${id}` : asked;
  const path = kind === "host" ? context.userHome : joinAtHome(homes, homeFolder(descriptor.id, name));
  const temp = joinAtHome(homes, ".tmp", id);
  const { home: seenHome = path, temp: seenTemp = temp, store } = target.layout ?? {};
  if (kind !== "host") requireRoomForSocket(descriptor, seenHome, target);
  return {
    home: { agent: descriptor.id, name, kind, path, temp },
    seenHome,
    seenTemp,
    inTemp: (file) => joinThere(seenTemp, file),
    seenTree: (tree) => (store ? joinThere(store, tree.digest) : tree.path),
    join: joinThere,
  };
}

export function workspaceOf(asked: string | undefined, target: Target, context: Context): string {
  if (target.kind === "remote") return asked ?? target.cwd ?? "/";
  const path = resolve(context.cwd, asked ?? ".");
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new AgentError({ code: "USAGE", message: `The workspace ${path} is not a folder`, hint: "Correct `--cwd`" });
}

function requireRoomForSocket({ name, socket }: AgentDescriptor, home: string, { platform }: Target): void {
  const limit = platform.os === "darwin" ? SOCKET_BYTES.darwin : SOCKET_BYTES.other;
  const over = Buffer.byteLength(`${home}/${socket}`) - limit;
  if (!socket || over <= 0 || platform.os === "win32") return;
  throw new AgentError({
    code: "HOME_PATH_TOO_LONG",
    message: `${name} binds a socket at ${home}/${socket}, which is ${over} bytes past the system's limit`,
    hint: "Set KANDEV_AGENT_DIR to a shorter path, or use `--executor sandbox`",
  });
}
