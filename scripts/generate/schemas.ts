import * as z from "zod";
import { addonSchema } from "../../agents/schema/addon.js";
import { descriptorSchema } from "../../agents/schema/descriptor.js";
import { configSchema } from "../../runtime/config/schema.js";
import * as agents from "./outputs/agents.js";
import { errorCode, failure } from "./outputs/exact.js";
import * as setup from "./outputs/setup.js";
import * as versions from "./outputs/versions.js";

const installed = z.union([agents.installed, setup.nativeInstall, setup.nativeScript]);

/** What each command prints with `--json`. `tui` prints nothing of its own. */
export const outputSchemas: Readonly<Record<string, z.ZodType>> = {
  list: z.array(agents.status),
  show: agents.details,
  install: z.union([installed, z.array(installed)]),
  login: agents.token.describe("With `--token` or `--forget-token`"),
  run: agents.plan.describe("With `--dry-run`"),
  probe: agents.probe,
  prompt: agents.prompt,
  ps: z.array(agents.running),
  stop: agents.running,
  versions: versions.versions,
  outdated: z.array(versions.freshness),
  pin: versions.pin,
  rollback: versions.pin,
  unpin: versions.pin,
  verify: versions.verify,
  repair: versions.repair,
  prune: versions.prune,
  "bundle export": versions.exported,
  "bundle import": versions.imported,
  "home list": z.array(setup.home),
  "home path": setup.home,
  "home sync": setup.sync,
  "home remove": setup.home,
  "addon list": z.array(setup.addon),
  "addon add": setup.addonChange,
  "addon remove": setup.addonChange,
  import: setup.imported,
  doctor: setup.doctor,
  completion: setup.completion,
  error: z.object({ error: failure.extend({ code: z.enum([...errorCode.options, "INTERNAL"]) }) }),
};

export function outputSchemaPath(command: string): string {
  return `specs/schemas/output/${command.replaceAll(" ", "-")}.json`;
}

/** As input, an output's objects stay open, as they must: later releases add fields. */
export function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, { io: "input" });
}

/** The text of each file in specs/schemas/, by path. */
export function schemaFiles(): Record<string, string> {
  const all: [path: string, title: string, schema: z.ZodType][] = [
    ["specs/schemas/descriptor.json", "An agent's descriptor", descriptorSchema],
    ["specs/schemas/addon.json", "An add-on's descriptor", addonSchema],
    ["specs/schemas/config.json", "The config file", configSchema],
    ...Object.entries(outputSchemas).map(([name, schema]): (typeof all)[number] => [
      outputSchemaPath(name),
      name === "error" ? "A failure, with --json" : `kandev agent ${name} --json`,
      schema,
    ]),
  ];
  return Object.fromEntries(
    all.map(([path, title, schema]) => [path, `${JSON.stringify({ title, ...jsonSchema(schema) }, null, 2)}\n`]),
  );
}
