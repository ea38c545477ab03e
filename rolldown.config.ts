import { defineConfig, type RolldownOptions } from "rolldown";
import manifest from "./package.json" with { type: "json" };
import { bundledLicences } from "./scripts/bundled-licences.js";

/** On the path of a launch or an install, where loading them file by file would cost more than all else. */
const bundled = [
  "commander",
  "cross-spawn",
  "detect-libc",
  "fastest-levenshtein",
  "jsonc-parser",
  "semver",
  "smol-toml",

  "zod",
  // ES modules with a default export, which `require` in the CommonJS bundle would wrap twice.
  "p-map",
  "pretty-bytes",
  "yocto-spinner",
];

const packageOf = (id: string): string => id.split("/", id.startsWith("@") ? 2 : 1).join("/");
const allBut =
  (inside: string[]) =>
  (id: string): boolean =>
    packageOf(id) in manifest.dependencies && !inside.includes(packageOf(id));

const shared: RolldownOptions = {
  platform: "node",
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node20" },
  // A module that the library exports is lazy for the command line all the same.
  checks: { ineffectiveDynamicImport: false },
};

const startUpInOneFile = { groups: [{ name: "core", tags: ["$initial" as const] }] };

const singleFile = (input: string, file: string, minify: boolean): RolldownOptions => ({
  ...shared,
  input,
  output: { file, format: "cjs", codeSplitting: false, comments: false, minify },
});

export default defineConfig([
  {
    ...shared,
    input: { index: "index.ts", cli: "cli/command.ts" },
    // A host that mounts our command must share its commander with us.
    external: allBut(bundled.filter((name) => name !== "commander")),
    output: { dir: "dist/lib", format: "esm", codeSplitting: startUpInOneFile, cleanDir: true },
  },
  {
    ...shared,
    input: { main: "cli/main.ts" },
    external: allBut(bundled),
    plugins: [bundledLicences("THIRD-PARTY-LICENCES.txt")],
    // CommonJS starts sooner than Node's ES module loader, and its compiled code can be kept.
    output: {
      dir: "dist/cli",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      codeSplitting: startUpInOneFile,
      comments: false,
      cleanDir: true,
    },
  },
  ...["kandev", "kandev-agent"].map((name) => singleFile(`cli/bin/${name}.ts`, `dist/bin/${name}.cjs`, false)),
  // These are sent to another machine, so each is one small file that needs nothing but Node.
  ...["supervisor", "annex"].map((name) =>
    singleFile(`runtime/executors/remote/target/${name}.ts`, `dist/remote/${name}.cjs`, true),
  ),
]);
