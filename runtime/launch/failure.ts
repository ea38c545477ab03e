import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { AgentError } from "../../base/errors.js";
import type { Exit } from "../executors/executor.js";

const LOADER_ERROR =
  /GLIBC(XX)?_[\d.]+' not found|error while loading shared librar|Error (loading shared library|relocating)|cannot execute|exec format error|Could not start dynamically linked/i;

/** `phase` is `start`, or the ACP request that was waiting for its answer. */
export function exitedEarly({ id, name }: AgentDescriptor, phase: string, exit: Exit, stderr: string): AgentError {
  const incompatible = LOADER_ERROR.test(stderr) || exit.signal === "SIGILL";
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  return new AgentError({
    code: incompatible ? "INCOMPATIBLE_SYSTEM" : "AGENT_EXITED",
    message: `${name} ${incompatible ? "cannot run on this system: it " : ""}${how} during \`${phase}\`${withTail(stderr)}`,
    hint: incompatible
      ? "Run it in a container with `--executor docker`"
      : `See how it is started with \`kandev agent run ${id} --dry-run\``,
    details: { phase, exitCode: exit.code, signal: exit.signal, stderr },
  });
}

export function timedOut({ id, name }: AgentDescriptor, phase: string, seconds: number, stderr: string): AgentError {
  return new AgentError({
    code: "AGENT_TIMEOUT",
    message: `${name} did not answer \`${phase}\` within ${seconds} s${withTail(stderr)}`,
    hint: `It may be waiting for a login (\`kandev agent login ${id}\`) or the network; \`--timeout <seconds>\` gives it longer`,
    details: { phase, stderr },
  });
}

export function withTail(stderr: string): string {
  return stderr ? `\nIts last output:\n${stderr.replace(/^/gm, "  ")}` : "";
}
