import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { hasCode } from "../../base/errors.js";
import { linuxProcess } from "../executors/process/process-table.js";

/** Names one process for good: pids are reused, and mean nothing on another machine, boot or pid namespace. */
export interface Launcher {
  readonly pid: number;
  readonly started?: string;
  readonly machine: string;
  readonly boot?: string;
}

let self: Launcher | undefined;

export function thisLauncher(): Launcher {
  const { pid } = process;
  const started = self ? undefined : linuxProcess(pid)?.started;
  self ??= started
    ? {
        pid,
        started,
        machine: `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`,
        boot: readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim(),
      }
    : { pid, machine: hostname() };
  return self;
}

/** `undefined` for a launcher that this process has no way to see. */
export function isAlive({ pid, started, machine, boot }: Launcher): boolean | undefined {
  if (machine !== thisLauncher().machine) return undefined;
  if (started) return boot === thisLauncher().boot && linuxProcess(pid)?.started === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}
