import type { McpServer } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { args, text, webAddress } from "../../agents/schema/fields.js";
import { valueAt } from "../../base/key-path.js";
import { hasSecretName } from "../../base/redact.js";
import { readValidJson, validate } from "../../base/validate.js";

const pair = z.object({ name: text, value: z.string() });
const pairs = z.union([
  z.array(pair),
  z.record(text, z.string()).transform((map) => Object.entries(map).map(([name, value]) => ({ name, value }))),
]);

/** Other tools' own fields are let be, since people share these files between tools. */
const server = z
  .object({
    type: text
      .toLowerCase()
      .pipe(z.enum(["stdio", "http", "streamable-http", "sse"]))
      .optional(),
    command: text.optional(),
    args: args.default([]),
    env: pairs.default([]),
    url: text.pipe(webAddress).optional(),
    headers: pairs.default([]),
    disabled: z.boolean().optional(),
  })
  .refine(({ command, url }) => !command !== !url, "Expected either `command` or `url`");

const named = z.array(server.safeExtend({ name: text }));
const byName = z
  .record(text, server)
  .transform((map) => Object.entries(map).map(([name, entry]) => ({ ...entry, name })));

/** Reads `{ "mcpServers": { name: … } }` as most tools write it, VS Code's `servers`, or ACP's own list. */
export function readMcpConfig(path: string): McpServer[] {
  const file = readValidJson(z.unknown(), path, "MCP config");
  const field = ["mcpServers", "servers"].find((key) => valueAt(file, [key]) !== undefined) ?? "mcpServers";
  const wrapped = Array.isArray(file) ? { [field]: file } : file;
  const schema = z.object({ [field]: Array.isArray(valueAt(wrapped, [field])) ? named : byName });
  const servers = validate(schema, wrapped, `MCP config ${path}`)[field] ?? [];
  return servers
    .filter(({ disabled }) => !disabled)
    .map(({ name, type, command = "", args, env, url, headers }) =>
      url ? { type: type === "sse" ? "sse" : "http", name, url, headers } : { name, command, args, env },
    );
}

/** Named values of a server that look secret by their name, whole and without a scheme such as `Token`. */
export function secretsOf(server: McpServer): string[] {
  const query = "url" in server && URL.canParse(server.url) ? [...new URL(server.url).searchParams] : [];
  const values = [
    ...(("env" in server && server.env) || []),
    ...(("headers" in server && server.headers) || []),
    ...query.map(([name, value]) => ({ name, value })),
  ];
  return values.filter(({ name }) => hasSecretName(name)).flatMap(({ value }) => [value, value.replace(/^\w+ /, "")]);
}
