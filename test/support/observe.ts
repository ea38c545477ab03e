import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";

/** Waits until `check` returns something truthy without throwing. */
export const until = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(
    async () => {
      const value = await check();
      if (!value) throw new Error(`Still not true: ${check}`);
      return value;
    },
    { timeout: 30_000, interval: 40 },
  );

/** A zombie has ended, though in a container nothing may collect it. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    if (process.platform === "linux") return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
  } catch {
    return false;
  }
}

/** The names, modes, times and bytes of all that is in a folder, to compare with a later look. */
export function snapshot(folder: string) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return [".", ...entries].map((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const content = stats.isFile() ? readFileSync(path, "latin1") : stats.isSymbolicLink() ? readlinkSync(path) : "";
    return { name, mode: stats.mode, modified: stats.mtimeMs, content };
  });
}
