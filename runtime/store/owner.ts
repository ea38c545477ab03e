import { randomId } from "../../base/files.js";
import { shortHash } from "../../base/short-hash.js";
import { isAlive, thisLauncher } from "../running/launcher.js";

/** `unknown` is a process of another machine, boot or container, or a name that we did not make. */
export type OwnerState = "self" | "alive" | "dead" | "unknown";

/** A unique file name that tells which process made it. */
export function ownedName(): string {
  const { pid, started = "" } = thisLauncher();
  return [pid, started, here(), randomId(5)].join("-");
}

export function ownerState(name: string): OwnerState {
  const [, pid, started, where] = /^([1-9]\d{0,8})-(\d*)-(\w+)-\w+$/.exec(name) ?? [];
  if (where !== here()) return "unknown";
  if (!isAlive({ ...thisLauncher(), pid: Number(pid), started })) return "dead";
  return Number(pid) === process.pid ? "self" : "alive";
}

function here(): string {
  const { machine, boot } = thisLauncher();
  return shortHash(`${machine} ${boot}`).slice(-6);
}
