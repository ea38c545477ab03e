import { resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import type { Context } from "../../../base/context.js";
import { AgentError, messageOf } from "../../../base/errors.js";
import { decodeUserText, readUserFile } from "../../../base/user-json.js";
import { validate } from "../../../base/validate.js";

const fields = z.record(z.string(), z.unknown());

const container = z.looseObject({
  name: z.string().optional(),
  image: z.string().optional(),
  workingDir: z.string().startsWith("/").optional(),
  securityContext: fields.optional(),
  resources: z.looseObject({ limits: fields.optional() }).optional(),
  volumeMounts: z.array(z.looseObject({ mountPath: z.string() })).optional(),
});

/** Only what we read is checked here. The cluster checks the rest. */
const schema = z.strictObject({
  apiVersion: z.literal("v1").optional(),
  kind: z.literal("Pod").optional(),
  metadata: z
    .looseObject({ namespace: z.string().optional(), labels: fields.optional(), annotations: fields.optional() })
    .optional(),
  spec: z
    .looseObject({
      containers: z.array(container).optional(),
      volumes: z.array(fields).optional(),
      securityContext: fields.optional(),
    })
    .optional(),
  /** `kubectl run --dry-run` writes one. */
  status: z.unknown().optional(),
});

export type PodTemplate = z.infer<typeof schema>;
export type Container = z.infer<typeof container>;

/** Reads a pod manifest in YAML or JSON. */
export function readTemplate(file: string, { cwd }: Context): PodTemplate {
  const path = resolve(cwd, file);
  const source = `pod template ${path}`;
  return validate(schema, parseYaml(decodeUserText(readUserFile(path, "pod template"), source), source), source);
}

function parseYaml(text: string, source: string): unknown {
  try {
    // Kubernetes reads YAML 1.1, in which `yes` is true and `0440` is octal.
    return parse(text, { version: "1.1", logLevel: "error" });
  } catch (error) {
    // The rest of the library's message quotes the file, which may hold a secret.
    const message = `The ${source} is not one YAML document: ${messageOf(error).split(/:?\n/, 1)[0]}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct the file at that place" });
  }
}
