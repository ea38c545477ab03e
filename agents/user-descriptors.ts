import { AgentError } from "../base/errors.js";
import { validate } from "../base/validate.js";
import { type AgentDescriptor, descriptorSchema } from "./schema/descriptor.js";
import { shippedVersion } from "./shipped-versions.js";

export function checkDescriptor(data: unknown, source = "descriptor"): AgentDescriptor {
  return withVersions(validate(descriptorSchema, data, source), source);
}

function withVersions(descriptor: AgentDescriptor, source: string): AgentDescriptor {
  const { adapter } = descriptor;
  const unpinned = adapter && [adapter, ...(adapter.companions ?? [])].find((entry) => !shippedVersion(entry));
  if (!unpinned) return descriptor;
  throw new AgentError({
    code: "INVALID_CONFIG",
    message: `The ${source} is not valid: \`adapter.version\`: Expected an exact version of ${unpinned.package}`,
    hint: `Add "version" beside "package"; \`npm view ${unpinned.package} version\` prints the newest`,
  });
}
