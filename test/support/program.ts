import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const bundles = new Map<string, Promise<string>>();

async function bundle(input: string) {
  const { build } = await import("rolldown");
  const { output } = await build({ input, platform: "node", write: false, output: { format: "cjs" } });
  return output[0].code;
}

/** One executable CommonJS file, which can be mounted or copied alone. It sees `settings` as `BUILT_IN`. */
export async function programText(entry: URL, settings: object) {
  if (!bundles.has(entry.href)) bundles.set(entry.href, bundle(fileURLToPath(entry)));
  return `#!/usr/bin/env node\nconst BUILT_IN = ${JSON.stringify(settings)};\n${await bundles.get(entry.href)}`;
}

/** Writes a file and the folders above it. One that starts with `#!` is executable. */
export function put(path: string, content: string | Uint8Array | object) {
  const data = typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data, { mode: typeof data === "string" && data.startsWith("#!") ? 0o755 : 0o644 });
  return path;
}
