import valid from "semver/functions/valid.js";
import { matches } from "../../agents/match.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { valueAt } from "../../base/key-path.js";
import type { Message } from "../acp/messages.js";
import type { Tree } from "../store/tree.js";

const LONGEST_DETAIL = 500;

/** An agent that reports another version than its tree's has found other code to run, which no hash can see. */
export function escapedPin(
  { id, name }: AgentDescriptor,
  tree: Tree | undefined,
  reported: unknown,
): string | undefined {
  const version = typeof reported === "string" ? valid(reported) : null;
  if (tree?.spec.source !== "npm" || !version || version === tree.spec.version) return undefined;
  return `${name} reports version ${version}, not ${tree.spec.version}: it has escaped its pin. Its home may hold an update; compare with \`kandev agent probe ${id} --home temporary\``;
}

export function advisoriesIn({ protocol }: AgentDescriptor, update: Message): string[] {
  return (protocol?.advisories ?? []).flatMap(({ meta, when, message }) => {
    const detail = valueAt(update, ["params", "update", "_meta", meta]);
    return matches(detail, when) ? `${message} (${meta}: ${JSON.stringify(detail).slice(0, LONGEST_DETAIL)})` : [];
  });
}
