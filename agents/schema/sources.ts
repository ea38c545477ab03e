import validRange from "semver/ranges/valid.js";
import * as z from "zod";
import {
  args,
  exactVersion,
  identifier,
  innerPath,
  operatingSystem,
  packageName,
  text,
  variable,
  variables,
  webAddress,
} from "./fields.js";

export const nodeRange = text.refine((range) => validRange(range) !== null, "Expected a range such as >=22");

export const adapter = z.strictObject({
  package: packageName,
  version: exactVersion.optional().describe("Built-in agents take it from managed_npm_runtime_versions.json"),
  bin: text.optional().describe("Which of the package's bins to run, if it has several"),
  program: identifier.optional().describe("One of `programs` to run in place of the bin, when the tree has it"),
  interpreter: identifier.optional().describe("One of `programs` that runs the bin, in place of Node"),
  args: args.optional(),
  companions: z
    .array(z.strictObject({ package: packageName, version: exactVersion.optional() }))
    .optional()
    .describe("Packages that the adapter needs and does not depend on"),
  node: nodeRange.optional().describe("For a package without `engines`"),
  nodeArgs: args.optional(),
  env: variables.optional().describe("Set for ACP launches, and not for the terminal program"),
  scripts: z.array(packageName).optional().describe("The only packages whose install scripts run"),
  baselineSuffix: text.optional().describe("Marks the platform packages for x64 processors without AVX2"),
});

export const program = z.strictObject({
  package: packageName.optional(),
  bin: text.optional(),
  files: z.array(innerPath).optional().describe("Globs below node_modules; the first that matches wins"),
  env: variable.optional().describe("Tells the adapter where the program is"),
});

export const archiveFile = z.strictObject({
  url: webAddress,
  sha256: text
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "Expected 64 hexadecimal digits")
    .optional(),
  command: innerPath,
  args: args.optional(),
  env: variables.optional(),
});

export const archive = z.strictObject({
  version: text.regex(/^\w[\w.+-]*$/, "Expected a version"),
  platforms: z.record(z.string().regex(/^(linux|darwin|win32)-(x64|arm64)$/), archiveFile),
});

export const installRecipe = z.strictObject({
  url: webAddress,
  interpreter: z.enum(["bash", "sh"]),
  directoryVariable: variable.optional().describe("Tells the script where to install"),
  directory: innerPath.optional().describe("Where in the user's home it installs, if it cannot be told"),
  env: variables.optional(),
  ignoreExitCode: z.boolean().optional(),
});

export const native = z.strictObject({
  command: text,
  folders: z.array(innerPath).optional().describe("Where in the user's home to look, beyond PATH"),
  siblings: z.array(text).optional().describe("One of these must lie beside the command"),
  check: z
    .strictObject({
      args,
      startsWith: text.optional(),
      includes: text.optional().describe("In any letter case"),
      timeoutSeconds: z.number().positive().max(60).optional(),
    })
    .optional()
    .describe("Tells the program from others of its name, and gives its version"),
  minimum: exactVersion.optional(),
  tested: exactVersion.optional().describe("The newest version that is known to work"),
  env: variable.optional().describe("Tells the adapter where the program is"),
  launcher: z
    .strictObject({ versionFile: innerPath, binaryPrefix: text })
    .optional()
    .describe("The command is a script that runs `<binaryPrefix><content of versionFile>` beside it"),
  acp: args.optional().describe("Makes the program speak ACP itself"),
  acpOn: z.partialRecord(operatingSystem, args).optional().describe("In place of `acp` on one system"),
  install: installRecipe.optional(),
  installHint: text.optional().describe("For a program without an install script"),
});
