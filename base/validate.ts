import type * as z from "zod";
import { AgentError } from "./errors.js";
import { readUserJson } from "./user-json.js";

const MOST_ISSUES_SHOWN = 5;

/** Checks a user's data, and names each field that is wrong. `source` is such as "descriptor /path/mine.json". */
export function validate<T>(schema: z.ZodType<T>, data: unknown, source: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const issues = result.error.issues
    .slice(0, MOST_ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `\`${path.join(".")}\`: ${message}` : message));
  throw new AgentError({
    code: "INVALID_CONFIG",
    message: `The ${source} is not valid: ${issues.join("; ")}`,
    hint: "Correct what is named above",
  });
}

export function readValidJson<T>(schema: z.ZodType<T>, path: string, what: string): T {
  return validate(schema, readUserJson(path, what), `${what} ${path}`);
}
