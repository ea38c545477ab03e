import type { Context } from "../../../base/context.js";
import type { Account } from "../confined/accounts.js";
import type { Engine } from "./engine.js";
import { writeSeccompProfile } from "./seccomp.js";

const ROOT: Account = { uid: 0, gid: 0 };

/** The ids inside the container whose files are the caller's outside it. */
export function accountIn({ dialect, rootless }: Engine, { user = ROOT }: Context): Account {
  return dialect === "docker" && rootless ? ROOT : user;
}

/** What every container of ours gets, those that only look at an image included. */
export function confiningOptions(engine: Engine, context: Context): string[] {
  const { uid, gid } = accountIn(engine, context);
  const podman = engine.dialect === "podman";
  return [
    ...["--rm", "--interactive", "--init", "--pull=never", "--log-driver=none", "--no-healthcheck"],
    ...[`--user=${uid}:${gid}`, "--cap-drop=ALL", "--security-opt=no-new-privileges"],
    ...(podman && engine.rootless && uid !== 0 ? ["--userns=keep-id"] : []),
    ...(engine.remapsUsers ? ["--userns=host"] : []),
    // Or the client's own proxy variables, passwords and all, would go into the container's record.
    ...(podman ? ["--http-proxy=false"] : []),
    // The alternative is to relabel the user's workspace for good.
    ...(engine.selinux ? ["--security-opt=label=disable"] : []),
  ];
}

/** The least that lets bubblewrap work inside. `folder` takes a file. */
export function innerSandboxOptions(engine: Engine, context: Context, folder: string): string[] {
  const { uid } = accountIn(engine, context);
  const docker = engine.dialect === "docker";
  // The kernel mounts a new /proc only where the old one is uncovered. The machine's real root could write to
  // /proc/sys through it, even without capabilities, and so leave the container.
  const mayUncoverProc = uid !== 0 || engine.rootless;
  return [
    ...(docker ? [`--security-opt=seccomp=${writeSeccompProfile(folder)}`] : []),
    // The engines' AppArmor profiles deny every mount.
    ...(engine.apparmor ? ["--security-opt=apparmor=unconfined"] : []),
    ...(mayUncoverProc ? [`--security-opt=${docker ? "systempaths=unconfined" : "unmask=/proc/*"}`] : []),
    // The kernel asks for it when uid 0 is mapped into a new namespace.
    ...(uid === 0 ? ["--cap-add=SETFCAP"] : []),
  ];
}
