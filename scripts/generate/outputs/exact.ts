import * as z from "zod";
import { type ErrorCode, errorCodes } from "../../../base/errors.js";

/** Without `readonly`, and with optional fields made visible, since assignability would overlook them. */
type Spelled<T> = T extends readonly (infer Item)[]
  ? { items: Spelled<Item> }
  : T extends object
    ? { -readonly [Key in keyof T]-?: [Spelled<T[Key]>] }
    : T;

type Same<A, B> = [Spelled<A>, Spelled<B>] extends [Spelled<B>, Spelled<A>] ? unknown : { mustDescribeExactly: B };

/** `exactly<Result>()(schema)` compiles only while the schema and the library's type agree in every field. */
export function exactly<Result>(): <Schema extends z.ZodType>(
  schema: Schema & Same<z.infer<Schema>, Result>,
) => Schema {
  return (schema) => schema;
}

export const text = z.string();
export const texts = z.array(text);
export const textOrNull = text.nullable();
export const textByName = z.record(text, text);
export const flag = z.boolean();
export const count = z.number();
export const pinnedBy = z.enum(["default", "operator"]);
export const errorCode = z.enum(Object.keys(errorCodes) as ErrorCode[]);
export const failure = z.object({
  code: errorCode,
  message: text,
  hint: text,
  details: z.record(text, z.unknown()).optional(),
});
