import type { Platform } from "../../../base/platform.js";
import type { LockedPackage } from "./lock.js";

export type Constraints = Pick<LockedPackage, "os" | "cpu" | "libc">;

const same = (...words: string[]): [string, string][] => words.map((word) => [word, word]);

/** The words that publishers put in the names of platform packages, and npm's word for each. */
const systems = new Map([
  ...same("linux", "darwin", "win32", "android", "freebsd", "openbsd", "netbsd", "sunos", "aix", "openharmony"),
  ...Object.entries({
    linuxmusl: "linux",
    alpine: "linux",
    macos: "darwin",
    windows: "win32",
    win: "win32",
    wasm32: "wasi",
  }),
]);
const processors = new Map([
  ...same("x64", "arm64", "arm", "ia32", "ppc64", "s390x", "riscv64", "loong64", "mips64el", "wasm32"),
  ...Object.entries({ amd64: "x64", x86_64: "x64", aarch64: "arm64", x86: "ia32", armv7: "arm", ppc64le: "ppc64" }),
]);
const libraries = new Map(
  Object.entries({ musl: "musl", linuxmusl: "musl", alpine: "musl", gnu: "glibc", glibc: "glibc" }),
);

/** What a name such as `tool-linux-x64-musl` says, for a package whose metadata we lack. Nothing without a system. */
export function constraintsInName(name: string): Constraints | undefined {
  const words = name.toLowerCase().split(/[/.-]/);
  const find = (table: Map<string, string>): string[] | undefined => {
    const found = words.flatMap((word) => table.get(word) ?? []);
    return found.length > 0 ? found : undefined;
  };
  const os = find(systems);
  return os && { os, cpu: find(processors), libc: find(libraries) };
}

export function fits({ os, cpu, libc }: Constraints, platform: Platform): boolean {
  return allows(os, platform.os) && allows(cpu, platform.cpu) && (!platform.libc || allows(libc, platform.libc));
}

/** Of variants that all fit, whether another of `names` fits better than `name` does. */
export function isOutdone(
  name: string,
  names: readonly string[],
  platform: Platform,
  baselineSuffix?: string,
): boolean {
  const preferences: [mark: string | undefined, wanted: boolean][] = [
    [baselineSuffix, Boolean(platform.baseline)],
    // Not every publisher declares `libc`, and some mirrors drop it.
    ["-musl", platform.libc === "musl"],
  ];
  return preferences.some(([mark, wanted]) => {
    if (!mark || name.includes(mark) === wanted) return false;
    const plain = (text: string): string => text.replace(mark, "").replace(/-gnu$/, "");
    return names.some((other) => other.includes(mark) === wanted && plain(other) === plain(name));
  });
}

function allows(list: readonly string[] | undefined, value: string): boolean {
  if (!list || list.includes("any")) return true;
  return !list.includes(`!${value}`) && (list.includes(value) || list.every((item) => item.startsWith("!")));
}
