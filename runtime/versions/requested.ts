import valid from "semver/functions/valid.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";

/** The exact version that the user's text stands for. */
export async function requestedVersion(descriptor: AgentDescriptor, text: string, _context: Context): Promise<string> {
  const version = valid(text);
  if (version) return version;
  const hint = `Run \`kandev agent versions ${descriptor.id}\``;
  throw new AgentError({ code: "INVALID_VERSION", message: `\`${text}\` is not an exact version`, hint });
}
