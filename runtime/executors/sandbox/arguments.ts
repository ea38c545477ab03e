import { dirname } from "node:path";
import type { Context } from "../../../base/context.js";
import { writePasswd } from "../confined/accounts.js";
import { arrangeMounts } from "../confined/mount-points.js";
import { writeStartScript } from "../confined/start-script.js";
import type { LaunchPlan, Mount } from "../plan.js";
import { type Bubblewrap, FORBID_NESTING, ISOLATE, kernelSetting } from "./bubblewrap.js";
import { systemPaths } from "./system.js";
import { installationOf, toolchainPaths } from "./toolchain.js";
import { showPaths, strayPaths } from "./view.js";

/** Mapping uid 0 into an inner namespace takes a capability. Under this id root needs none, and its files stay its own. */
const NOT_ROOT = { uid: 1000, gid: 1000 };

/** Root may write to these without any capability, and bubblewrap covers only their neighbours. */
const KERNEL_CONTROLS = ["sys", "fs", "acpi", "scsi"].map((name) => `/proc/${name}`);

/** Writes what the sandbox needs into the launch's temp folder, and returns bubblewrap's arguments. */
export function prepareSandbox(plan: LaunchPlan, { forbidsNesting }: Bubblewrap, context: Context): string[] {
  const renamed = plan.innerSandbox && context.user?.uid === 0;
  const account = renamed ? NOT_ROOT : (context.user ?? NOT_ROOT);
  // Before Linux 6.2 a program can type into its terminal, and so into the caller's shell. Elsewhere it keeps the
  // terminal, which is how it hears of a new size.
  const ownSession = !plan.terminal || kernelSetting("dev.tty.legacy_tiocsti") !== "0";
  return [
    ...ISOLATE,
    ...(plan.limits.network === "none" ? [] : ["--share-net"]),
    ...(ownSession ? ["--new-session"] : []),
    ...(forbidsNesting && !plan.innerSandbox ? FORBID_NESTING : []),
    ...(renamed ? ["--unshare-user", "--uid", `${account.uid}`, "--gid", `${account.gid}`] : []),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", "/var/tmp"],
    ...(context.user?.uid === 0 ? KERNEL_CONTROLS.flatMap((path) => ["--ro-bind-try", path, path]) : []),
    ...mountArguments({ ...plan, mounts: [...plan.mounts, writePasswd(plan, account, [])] }, context),
    ...["--chdir", plan.cwd, "--", ...writeStartScript(plan)],
  ];
}

function mountArguments({ mounts }: LaunchPlan, context: Context): string[] {
  const programs = mounts.filter(({ role, source, target }) => role === "program" && source === target);
  const planned = mounts.filter((mount) => !programs.includes(mount));
  const installations = programs.flatMap(({ source }) => [source, ...installationOf(dirname(source), context)]);
  const shown = showPaths([...systemPaths(planned), ...toolchainPaths(context), ...installations], planned, context);
  const { folders, sockets } = strayPaths(shown, context);
  const taken = new Set(planned.map(({ target }) => target));
  const steps = [
    ...folders.map((target) => ({ target, args: ["--tmpfs", target] })),
    ...sockets.map((target) => ({ target, args: ["--ro-bind", "/dev/null", target] })),
    ...arrangeMounts([...shown.filter(({ target }) => !taken.has(target)), ...planned]).map(mountStep),
  ];
  return steps.sort((a, b) => a.target.length - b.target.length).flatMap(({ args }) => args);
}

function mountStep({ source, target, writable, role }: Mount): { target: string; args: string[] } {
  // /bin and /lib stay links, or the relative links in them would lead nowhere.
  const merged = role === "program" && dirname(target) === "/" && source.startsWith("/usr/");
  return { target, args: [merged ? "--symlink" : writable ? "--bind" : "--ro-bind", source, target] };
}
