import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The path of a file that this package ships, from the sources and from the bundles alike. */
export function shippedFile(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "managed_npm_runtime_versions.json")) && folder !== dirname(folder)) {
    folder = dirname(folder);
  }
  return join(folder, ...parts);
}
