import { redact } from "../../base/redact.js";
import { AgentError } from "../../index.js";
import { note, paint, printJson } from "./style.js";

/** Prints a failure, and returns the exit code for it. Only an unexpected one shows a stack. */
export function reportFailure(error: unknown, json: boolean): number {
  const known = error instanceof AgentError;
  const { code, message, hint } = known
    ? error
    : {
        code: "INTERNAL",
        message: redact(error instanceof Error ? (error.stack ?? error.message) : String(error)),
        hint: "This is a fault in kandev-agent-registry; please report it",
      };
  if (json) printJson({ error: known ? error : { code, message, hint } });
  else note(`${paint("red", `error[${code}]:`, 2)} ${message}\n\n${paint("cyan", "hint:", 2)} ${hint}`);
  return code === "USAGE" ? 2 : 1;
}

export function usageError(message: string, hint: string): AgentError {
  return new AgentError({ code: "USAGE", message, hint });
}
