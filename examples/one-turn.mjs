// node examples/one-turn.mjs <agent> <prompt>
import { AgentError, openRegistry } from "kandev-agent-registry";

const [agent, text] = process.argv.slice(2);
const registry = await openRegistry({ onProgress: (event) => event.type === "warning" && console.warn(event.message) });

try {
  const { sessionId } = await registry.prompt(agent, text, {
    home: "example",
    signal: AbortSignal.timeout(120_000),
    onText: (chunk) => process.stdout.write(chunk),
    onPermission: ({ toolCall }) => toolCall.kind === "read",
  });
  console.log(`\nSession ${sessionId}`);
} catch (error) {
  if (!(error instanceof AgentError)) throw error;
  console.error(`${error.code}: ${error.message}\n${error.hint}`);
  process.exitCode = 1;
}
