import { errorCodes } from "../../base/errors.js";
import { code, madeFrom, table } from "./markdown.js";

/** The text of docs/errors.md. */
export function errorsPage(): string {
  const rows = Object.entries(errorCodes).map(([name, meaning]) => [code(name), meaning]);
  return `# Errors

${madeFrom("base/errors.ts")}

A failure has a code, a message that names the cause, and a hint. Programs should rely on the code alone.

\`\`\`
error[UNKNOWN_AGENT]: No agent is named \`cluade\`

hint: Did you mean \`claude\`?
\`\`\`

With \`--json\` it goes to stdout as [\`{"error": {"code", "message", "hint"}}\`](../specs/schemas/output/error.json),
sometimes with \`details\`. The library throws an \`AgentError\` with the same fields.

${table(["Code", "Meaning"], [...rows, [code("INTERNAL"), "A fault in this program. Only the command line has this code, and it shows a stack"]])}
`;
}
