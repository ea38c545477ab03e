import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { AgentError } from "../../base/errors.js";

/** The npm package whose versions can be listed and pinned. Other agents are told where theirs comes from. */
export function packageOf({ id, name, adapter, archive, native }: AgentDescriptor): string {
  if (adapter) return adapter.package;
  throw new AgentError({
    code: "UNSUPPORTED",
    message: archive
      ? `${name} is a download, and its descriptor fixes its version at ${archive.version}`
      : `${name} has no adapter to hold at a version: it runs your own \`${native?.command}\``,
    hint: archive
      ? "Change `archive` in its descriptor, or import the agent again"
      : `Update \`${native?.command}\` as its vendor says; \`kandev agent show ${id}\` has its path and version`,
  });
}
