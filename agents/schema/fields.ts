import * as z from "zod";

export const text = z.string().trim().min(1);
export const argument = z.string().regex(/^[^\0]*$/, "Expected text without a NUL");
export const args = z.array(argument);

export const identifier = text
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._-]{0,47}$/, "Expected up to 48 letters, digits, dots and hyphens");

export const variable = text.regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "Expected the name of an environment variable");
export const variables = z.record(variable, argument);

export const packageName = text
  .max(214)
  .regex(/^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/i, "Expected an npm package name, without a version");

export const exactVersion = text.regex(/^\d+\.\d+\.\d+(-[\w.-]+)?$/, "Expected an exact version such as 1.2.3");

export const innerPath = text.regex(
  /^(?![/\\]|[A-Za-z]:|~)(?!(.*[/\\])?\.\.([/\\]|$))[^\0]+$/,
  "Expected a relative path that stays inside its folder",
);

/** Keys of nested objects, joined by dots. */
export const keyPath = text;

/** Holds when the key has that value or, without `equals`, any value that is not empty. */
export const match = z.strictObject({
  key: keyPath.describe("A key of the JSON document"),
  equals: z.union([z.string(), z.number(), z.boolean()]).optional().describe("Without it, any value that is not empty"),
});

export const operatingSystem = z.enum(["linux", "darwin", "win32"]);
export const webAddress = z.url({ protocol: /^https?$/ });
