import * as z from "zod";
import {
  argument,
  exactVersion,
  identifier,
  innerPath,
  packageName,
  text,
  variable,
  variables,
  webAddress,
} from "./fields.js";
import { nodeRange } from "./sources.js";

const homePath = innerPath.regex(
  /^(?!\.addons(\/|$))(?!(.*\/)?\.(\/|$))[^/\\]+(\/[^/\\]+)*$/,
  "Expected a path in the home with single forward slashes, outside .addons",
);

const write = z.strictObject({
  write: homePath.describe("A new file"),
  text: z.string(),
  name: identifier
    .optional()
    .describe("Lets the user give a file of their own in its place, with `--file <name>=<path>`"),
});

const merge = z.strictObject({
  merge: homePath.describe("A JSON file. Lists are added to, and values that are there already stay"),
  json: z.record(z.string(), z.json()),
});

const link = z.strictObject({
  link: homePath.describe("A new link into the add-on's tree"),
  package: packageName.optional().describe("Without it, the link leads to the whole of node_modules"),
  unlessPresent: z.boolean().optional().describe("Whatever the home has at that path will do"),
});

const run = z.strictObject({
  run: z.array(argument).min(1).describe("A program and its arguments; there is no shell"),
  package: packageName.optional().describe("The program is a bin of this package, and not one on PATH"),
  writes: z.array(homePath).min(1).describe("The files and folders that the home gets from it"),
  timeoutSeconds: z.number().positive().max(3600).optional(),
});

const borrow = z.strictObject({
  agent: identifier.describe("The agent whose native CLI is needed"),
  minimum: exactVersion.optional(),
  env: variable.optional().describe("Gets the CLI's path"),
  credentials: z.boolean().optional().describe("The home also gets that agent's login or key"),
});

export const addonSchema = z
  .strictObject({
    $schema: z.string().optional(),
    id: identifier,
    description: text.optional(),
    website: webAddress.optional(),
    agents: z.array(identifier).min(1).describe("The ids or names of the agents that it is for"),
    notice: text.optional().describe("Shown as a warning when it is added"),

    packages: z
      .array(
        z.strictObject({
          package: packageName,
          version: exactVersion.optional().describe("Built-in add-ons take it from managed_npm_runtime_versions.json"),
        }),
      )
      .optional(),
    omitPeers: z.boolean().optional().describe("Leaves the packages' peer dependencies out"),
    scripts: z.array(packageName).optional().describe("The only packages whose install scripts run"),

    node: nodeRange.optional().describe("What the agent must run on"),
    borrows: z.array(borrow).optional(),
    env: variables.optional().describe("Set at every launch"),
    credentials: z
      .strictObject({
        env: z.array(variable).optional().describe("Inherited from the caller, and masked"),
        files: z.array(homePath).optional().describe("Copied from the real home, as an agent's login is"),
      })
      .optional(),

    steps: z
      .array(
        z.union(
          [write, merge, link, run],
          "Expected `write` and `text`, `merge` and `json`, `link`, or `run` and `writes`",
        ),
      )
      .optional(),
    keep: z
      .record(homePath, z.array(text))
      .optional()
      .describe("Top-level keys of JSON files that removal leaves for as long as the file holds anything else"),
  })
  .superRefine(({ packages = [], steps = [] }, context) => {
    const names = packages.map((entry) => entry.package);
    for (const [index, step] of steps.entries()) {
      const named = "package" in step ? step.package : undefined;
      if (named ? names.includes(named) : !("link" in step) || names.length > 0) continue;
      context.addIssue({ code: "custom", path: ["steps", index, "package"], message: "Expected one of `packages`" });
    }
  });

export type AddonDescriptor = z.infer<typeof addonSchema>;
export type AddonStep = NonNullable<AddonDescriptor["steps"]>[number];
export type RunStep = z.infer<typeof run>;
export type Borrow = z.infer<typeof borrow>;
