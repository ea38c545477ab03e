import * as z from "zod";
import { argument, text, variable } from "../../agents/schema/fields.js";
import { STATE_FORMAT } from "../../base/state-file.js";
import { validate } from "../../base/validate.js";
import { executorNames } from "../executors/settings.js";

const word = <const Words extends readonly [string, ...string[]]>(words: Words): z.ZodType<Words[number]> =>
  z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));

const launchDefaults = z
  .strictObject({
    home: text,
    cwd: text,
    env: z.record(variable, z.union([argument, z.literal(true)])).describe("`true` passes on your own value"),
    auth: word(["env", "file"]),
    executor: word(executorNames),
    image: text,
    host: text,
    context: text,
    namespace: text,
    podTemplate: text,
    volumeClaim: text,
    mounts: z.array(z.strictObject({ source: text, target: text.optional(), writable: z.boolean().optional() })),
    network: word(["none", "default"]),
    memory: z.union([z.int().positive(), text]).describe("Bytes, or such as 512m or 4g"),
    cpus: z.number().positive(),
    pids: z.int().positive(),
    clientTools: z.boolean(),
    nativePath: text,
    strictVersions: z.boolean(),
    timeout: z.number().positive().describe("Seconds for each step of the handshake"),
    offline: z.boolean(),
  })
  .partial();

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  format: z.literal(STATE_FORMAT).optional(),
  defaults: launchDefaults.optional().describe("For every agent"),
  agents: z.record(text, launchDefaults).optional().describe("By id or name"),
});

export type Config = z.infer<typeof configSchema>;

export function checkConfig(data: unknown, source: string): Config {
  return validate(configSchema, data, source);
}
