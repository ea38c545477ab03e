import { isDocument } from "../../base/key-path.js";
import type { ProbeResult } from "../acp/probe.js";

/** What a version answered to the handshake, as lists that can be compared. */
export interface Abilities extends Pick<ProbeResult, "status" | "escapedPin"> {
  readonly reportedVersion: string | null;
  readonly models: readonly string[];
  readonly modes: readonly string[];
  /** Such as `loadSession` or `promptCapabilities.image`. */
  readonly capabilities: readonly string[];
}

export interface Difference {
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export interface Changes {
  /** `null` if either version asked for a login, since only a session lists them. */
  readonly models: Difference | null;
  readonly modes: Difference | null;
  readonly capabilities: Difference;
}

const DEEPEST = 8;

export function abilitiesOf({ status, escapedPin, agentInfo, models, modes, capabilities }: ProbeResult): Abilities {
  return {
    status,
    escapedPin,
    reportedVersion: agentInfo?.version ?? null,
    models: models.map(({ id }) => id),
    modes: modes.map(({ id }) => id),
    capabilities: Object.entries(capabilities).flatMap(([key, value]) => flatten([key], value)),
  };
}

export function changesBetween(before: Abilities, after: Abilities): Changes {
  const inSession = before.status === "ok" && after.status === "ok";
  const difference = (list: keyof Changes): Difference => ({
    added: after[list].filter((item) => !before[list].includes(item)),
    removed: before[list].filter((item) => !after[list].includes(item)),
  });
  return {
    models: inSession ? difference("models") : null,
    modes: inSession ? difference("modes") : null,
    capabilities: difference("capabilities"),
  };
}

/** ACP says that something is supported with `true`, or with an object that may be empty. */
function flatten(path: readonly string[], value: unknown): string[] {
  if (value === false || value === null) return [];
  const name = path.join(".");
  if (!isDocument(value)) return [value === true ? name : `${name}=${JSON.stringify(value)}`];
  const inner = path.length < DEEPEST ? Object.entries(value) : [];
  return inner.length === 0 ? [name] : inner.flatMap(([key, field]) => flatten([...path, key], field));
}
