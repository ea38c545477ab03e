import { closeSync, openSync, readSync } from "node:fs";
import { familySync } from "detect-libc";
import type { Context } from "./context.js";

/** What a tree is built for, in npm's words. */
export interface Platform {
  readonly os: string;
  readonly cpu: string;
  /** On Linux only. */
  readonly libc?: "glibc" | "musl";
  /** An x64 processor without AVX2. */
  readonly baseline?: boolean;
}

export function hostPlatform({ os, cpu }: Pick<Context, "os" | "cpu">): Platform {
  if (os !== "linux") return { os, cpu };
  const libc = familySync() === "musl" ? "musl" : "glibc";
  return { os, cpu, libc, ...(cpu === "x64" && lacksAvx2() && { baseline: true }) };
}

/** Such as `linux-x64-glibc` or `darwin-arm64`. */
export function platformName({ os, cpu, libc }: Platform): string {
  return [os, cpu, libc].filter(Boolean).join("-");
}

function lacksAvx2(): boolean {
  // The first processor's entry is enough, and the whole file is slow to make on a large machine.
  const head = Buffer.alloc(4096);
  try {
    const file = openSync("/proc/cpuinfo", "r");
    const text = head.toString("latin1", 0, readSync(file, head));
    closeSync(file);
    return !/\bavx2\b/.test(text);
  } catch {
    return false;
  }
}
