import valid from "semver/functions/valid.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { redact } from "../../base/redact.js";
import { packageOf } from "./adapter.js";

const LONGEST_SHOWN = 80;

/** The exact version that the user's text stands for. Only `latest` asks the registry. */
export async function requestedVersion(descriptor: AgentDescriptor, text: string, context: Context): Promise<string> {
  const word = text.trim().replace(/^v(?=\d)/i, "");
  const isLatest = word.toLowerCase() === "latest";
  const { archive } = descriptor;
  if (archive && (isLatest || [word, text].includes(archive.version))) return archive.version;
  const name = packageOf(descriptor);
  if (isLatest) return (await import("./published.js")).latestVersion(name, context);
  if (valid(word) === word) return word;
  throw invalidVersion(descriptor, text, "is not one exact version, such as 1.2.3, or `latest`");
}

export function requireStable(descriptor: AgentDescriptor, version: string): void {
  if (!version.includes("-")) return;
  const problem = `is a prerelease, which cannot be pinned; \`${descriptor.id}@${version}\` runs it for one command`;
  throw invalidVersion(descriptor, version, problem);
}

function invalidVersion({ id }: AgentDescriptor, text: string, problem: string): AgentError {
  return new AgentError({
    code: "INVALID_VERSION",
    message: `\`${redact(text.slice(0, 4096)).slice(0, LONGEST_SHOWN)}\` ${problem}`,
    hint: `Choose one from \`kandev agent versions ${id}\``,
  });
}
