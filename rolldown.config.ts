import { defineConfig, type RolldownOptions } from "rolldown";
import manifest from "./package.json" with { type: "json" };

/** Small, and on the path of a warm launch, where loading them file by file would cost more than all else. */
const bundled = [
  "commander",
  "detect-libc",
  "fastest-levenshtein",
  "jsonc-parser",
  "semver",
  "smol-toml",
  "which",
  "zod",
];

const packageOf = (id: string): string => id.split("/", id.startsWith("@") ? 2 : 1).join("/");
const except =
  (inside: string[]) =>
  (id: string): boolean =>
    packageOf(id) in manifest.dependencies && !inside.includes(packageOf(id));

const shared: RolldownOptions = { platform: "node", resolve: { mainFields: ["module", "main"] } };

/** A program that is sent to another machine, so it is one small file that needs nothing but Node. */
const remote = (name: string): RolldownOptions => ({
  ...shared,
  input: `runtime/executors/remote/target/${name}.ts`,
  transform: { target: "node20" },
  output: { file: `dist/remote/${name}.cjs`, format: "cjs", codeSplitting: false, minify: true },
});

export default defineConfig([
  {
    ...shared,
    input: { index: "index.ts", cli: "cli/command.ts" },
    // A host that mounts our command must share its commander with us.
    external: except(bundled.filter((name) => name !== "commander")),
    output: { dir: "dist/lib", format: "esm", cleanDir: true },
  },
  {
    ...shared,
    input: { kandev: "cli/bin/kandev.ts", "kandev-agent": "cli/bin/kandev-agent.ts" },
    external: except(bundled),
    // CommonJS starts sooner than Node's ES module loader.
    output: {
      dir: "dist/bin",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      cleanDir: true,
    },
  },
  remote("supervisor"),
  remote("annex"),
]);
