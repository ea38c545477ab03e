import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

let root: string | undefined;

/** The path of a file that this package ships, from the sources and from the bundles alike. */
export function shippedFile(...parts: string[]): string {
  root ??= rootAbove(dirname(fileURLToPath(import.meta.url)));
  return join(root, ...parts);
}

function rootAbove(folder: string): string {
  const isRoot = existsSync(join(folder, "managed_npm_runtime_versions.json")) || folder === dirname(folder);
  return isRoot ? folder : rootAbove(dirname(folder));
}
