import { readFileSync } from "node:fs";
import { shippedFile } from "../base/package-root.js";

let defaults: Map<string, string> | undefined;

/** The version that a descriptor names, else the default pin in managed_npm_runtime_versions.json. */
export function shippedVersion(entry: { package: string; version?: string }): string | undefined {
  defaults ??= new Map(
    Object.entries(JSON.parse(readFileSync(shippedFile("managed_npm_runtime_versions.json"), "utf8"))),
  );
  return entry.version ?? defaults.get(entry.package);
}
