import type { PromptOptions } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument } from "../launch-flags.js";
import { canAsk, confirm } from "../output/ask.js";
import { note, paint, printJson } from "../output/style.js";
import { type ProbeFlags, probeFlags, probeOptions } from "./probe.js";

type Flags = ProbeFlags & Pick<PromptOptions, "resume" | "model" | "mcpConfig" | "approve">;

export const prompt: CommandFactory = defineCommand<Flags>(
  "prompt",
  "Send an agent one prompt, and stream its answer",
  (command) =>
    probeFlags(
      agentArgument(command)
        .argument("<text...>", "The prompt, or - to read it from stdin")
        .option("--resume <id>", "Go on with that session")
        .option("--model <model>", "One of the models that `probe` shows")
        .option("--mcp-config <file>", "MCP servers for the session")
        .option("--approve", "Allow every tool call without asking"),
    ),
  async (invocation) => {
    const {
      registry,
      args: [agent = "", ...words],
      flags,
      call,
    } = invocation;
    const text =
      words.join(" ") === "-" ? await (await import("node:stream/consumers")).text(process.stdin) : words.join(" ");
    let midLine = false;
    const endLine = (): void => {
      if (midLine) process.stdout.write("\n");
      midLine = false;
    };
    // Agents may ask several things at once, and there is one terminal.
    let asking = Promise.resolve(false);
    const onPermission: PromptOptions["onPermission"] = ({ toolCall }) => {
      const question = `Allow ${JSON.stringify(toolCall.title ?? toolCall.rawInput ?? toolCall.toolCallId)}?`;
      asking = asking.then(endLine).then(() => confirm(question, call.signal));
      return asking;
    };
    const streamed: PromptOptions = {
      onText(chunk): void {
        process.stdout.write(chunk);
        if (chunk) midLine = !chunk.endsWith("\n");
      },
      onUpdate(update): void {
        if (update.sessionUpdate !== "tool_call" || flags.quiet) return;
        endLine();
        note(paint("dim", `> ${JSON.stringify(update.title)}`, 2));
      },
    };
    const options = { ...probeOptions(invocation), ...(canAsk() && { onPermission }), ...(!flags.json && streamed) };
    const result = await registry.prompt(agent, text, options).finally(endLine);
    if (flags.json) printJson(result);
    else if (!flags.quiet) note(paint("dim", `${result.stopReason}; go on with --resume ${result.sessionId}`, 2));
  },
);
