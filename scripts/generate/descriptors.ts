import type * as z from "zod";
import { descriptorSchema } from "../../agents/schema/descriptor.js";
import { code, madeFrom, table } from "./markdown.js";
import { jsonSchema } from "./schemas.js";

type Schema = z.core.JSONSchema.BaseSchema;

const MARK = madeFrom("agents/schema/, from here to the end");

/** The text of docs/descriptors.md: its guide as it is, and then the reference. */
export function descriptorsPage(present: string): string {
  const root = jsonSchema(descriptorSchema);
  const head = ["Field", "Type", "Meaning"];
  const fields = Object.entries(root.properties ?? {}) as [string, Schema][];
  const sections = fields.flatMap(([name, field]) => {
    const rows = rowsBelow(field, "");
    return rows.length > 0 ? [`### ${code(name)}`, table(head, rows)] : [];
  });
  const top = fields.map(([name, field]) => rowOf(name, field, root.required?.includes(name)));
  return `${present.split(MARK)[0]}${[MARK, table(head, top), ...sections].join("\n\n")}\n`;
}

function rowsBelow(schema: Schema, prefix: string): string[][] {
  const { items, additionalProperties: values, properties = {}, required } = schema;
  if (isSchema(items)) return rowsBelow(items, prefix && `${prefix.slice(0, -1)}[].`);
  if (isSchema(values)) return rowsBelow(values, prefix && `${prefix}*.`);
  return (Object.entries(properties) as [string, Schema][]).flatMap(([name, field]) => [
    rowOf(prefix + name, field, required?.includes(name)),
    ...rowsBelow(field, `${prefix}${name}.`),
  ]);
}

function rowOf(name: string, field: Schema, required = false): string[] {
  return [code(name), `${typeOf(field)}${required ? ", required" : ""}`, field.description ?? ""];
}

function typeOf({ type, anyOf, items, additionalProperties: values, ...rest }: Schema): string {
  const choices = rest.enum ?? ("const" in rest ? [rest.const] : undefined);
  if (choices) return choices.map(code).join(" or ");
  if (anyOf) return anyOf.map(typeOf).join(" or ");
  if (isSchema(items)) return `list of ${typeOf(items)}`;
  if (isSchema(values)) return `map of ${typeOf(values)}`;
  return [type ?? "any"].flat().join(" or ");
}

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
