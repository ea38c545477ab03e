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
  package: packageName.describe("Its name on npm"),
  version: exactVersion.optional().describe("Built-in agents take it from managed_npm_runtime_versions.json"),
  bin: text.optional().describe("Which of the package's bins to run, if it has several"),
  program: identifier.optional().describe("One of `programs` to run in place of the bin, when the tree has it"),
  interpreter: identifier.optional().describe("One of `programs` that runs the bin, in place of Node"),
  args: args.optional().describe("Make it speak ACP"),
  companions: z
    .array(
      z.strictObject({
        package: packageName.describe("Its name on npm"),
        version: exactVersion.optional().describe("As `adapter.version`"),
      }),
    )
    .optional()
    .describe("Packages that the adapter needs and does not depend on"),
  node: nodeRange.optional().describe("For a package without `engines`"),
  nodeArgs: args.optional().describe("Options for Node itself"),
  env: variables.optional().describe("Set for ACP launches, and not for the terminal program"),
  scripts: z.array(packageName).optional().describe("The only packages whose install scripts run"),
  baselineSuffix: text.optional().describe("Marks the platform packages for x64 processors without AVX2"),
});

export const program = z.strictObject({
  package: packageName.optional().describe("The package whose bin it is"),
  bin: text.optional().describe("Which of that package's bins"),
  files: z.array(innerPath).optional().describe("Globs below node_modules; the first that matches wins"),
  env: variable.optional().describe("Tells the adapter where the program is"),
});

const archiveFile = z.strictObject({
  url: webAddress.describe("A tar, zip or bare program"),
  sha256: text
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "Expected 64 hexadecimal digits")
    .optional()
    .describe("Without it, that of the first download is enforced"),
  command: innerPath.describe("The program, inside the archive"),
  args: args.optional().describe("Make it speak ACP"),
  env: variables.optional().describe("Set for ACP launches"),
});

export const archive = z.strictObject({
  version: text.regex(/^\w[\w.+-]*$/, "Expected a version").describe("Of the download"),
  platforms: z
    .record(z.string().regex(/^(linux|darwin|win32)-(x64|arm64)$/), archiveFile)
    .describe("By `linux`, `darwin` or `win32`, a hyphen, and `x64` or `arm64`"),
});

const installRecipe = z.strictObject({
  url: webAddress.describe("Where the script is"),
  interpreter: z.enum(["bash", "sh"]).describe("What runs it"),
  directoryVariable: variable.optional().describe("Tells the script where to install"),
  directory: innerPath.optional().describe("Where in the user's home it installs, if it cannot be told"),
  env: variables.optional().describe("Set for the script, for instance to keep it from asking"),
  ignoreExitCode: z.boolean().optional().describe("It fails even when it has installed the program"),
});

export const native = z.strictObject({
  command: text.describe("The program's name"),
  folders: z.array(innerPath).optional().describe("Where in the user's home to look, beyond PATH"),
  siblings: z.array(text).optional().describe("One of these must lie beside the command"),
  check: z
    .strictObject({
      args: args.describe("Such as `--version`"),
      startsWith: text.optional().describe("A line of the output must start so"),
      includes: text.optional().describe("In any letter case"),
      timeoutSeconds: z.number().positive().max(60).optional().describe("5 by default"),
    })
    .optional()
    .describe("Tells the program from others of its name, and gives its version"),
  minimum: exactVersion.optional().describe("Older versions are refused"),
  tested: exactVersion.optional().describe("The newest version that is known to work"),
  env: variable.optional().describe("Tells the adapter where the program is"),
  launcher: z
    .strictObject({
      versionFile: innerPath.describe("Beside the command"),
      binaryPrefix: text.describe("The start of the real program's name"),
    })
    .optional()
    .describe("The command is a script that runs `<binaryPrefix><content of versionFile>` beside it"),
  acp: args.optional().describe("Makes the program speak ACP itself"),
  acpOn: z.partialRecord(operatingSystem, args).optional().describe("In place of `acp` on one system"),
  install: installRecipe.optional().describe("The vendor's script, for `install --native`"),
  installHint: text.optional().describe("For a program without an install script"),
});
