// Stand-ins for Muse Code and its adapter, written from their published behaviour. Neither real program was run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../support/machine.js";
import { programText, put } from "../support/program.js";
import type { Publication } from "../support/registry.js";

export { authFiles } from "./muse/account.js";

const here = (path: string) => new URL(path, import.meta.url);

export interface MuseOptions {
  /** 1.4.12 by default, which is the one that the adapter matches. */
  version?: string;
  /** A file that calls `runMuse({ more commands })`, in place of muse/main.ts. */
  entry?: URL;
}

/** The files of an installation, by name: the launcher, `.muse-version` and the binary. */
export async function museFiles({ version = "1.4.12", entry = here("muse/main.ts") }: MuseOptions = {}) {
  const build = `${version}-R6996.1`;
  return {
    muse: readFileSync(here("muse/launcher.sh"), "utf8"),
    ".muse-version": `${build}\n`,
    [`muse-bin-${build}`]: await programText(entry, { version, build }),
  };
}

/** Returns the launcher's path. */
export async function installMuse(folder: string, options?: MuseOptions) {
  for (const [name, content] of Object.entries(await museFiles(options))) put(join(folder, name), content);
  return join(folder, "muse");
}

/** For `registry.publish`. The real adapter's `node` is `>=22`. */
export async function museAdapter({ version = "0.11.0", node = ">=20" } = {}): Promise<Publication> {
  return {
    name: "@bex-co/muse-code-acp",
    version,
    manifest: { bin: { "muse-code-acp": "dist/index.js" }, engines: { node } },
    files: { "dist/index.js": await programText(here("muse-code-acp/main.ts"), { version }) },
  };
}

/** Puts `muse` on the machine's PATH and the adapter in its registry. */
export async function addMuse(machine: Machine, options?: MuseOptions & { node?: string }) {
  machine.registry.publish(await museAdapter({ node: options?.node }));
  return installMuse(machine.bin, options);
}
