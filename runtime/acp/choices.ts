import { isDocument, valueAt } from "../../base/key-path.js";

export interface Choice {
  readonly id: string;
  readonly name: string;
}

/** A session's models or modes, and the request that selects one. */
export interface Choices {
  readonly available: readonly Choice[];
  readonly current: string | null;
  select(id: string): { method: string; params: object };
}

export function modelsOf(session: unknown): Choices {
  return (
    configOption(session, "model") ??
    ownField(session, "models", "availableModels", "currentModelId", "modelId", "session/set_model")
  );
}

export function modesOf(session: unknown): Choices {
  const modes = ownField(session, "modes", "availableModes", "currentModeId", "modeId", "session/set_mode");
  return modes.available.length > 0 ? modes : (configOption(session, "mode") ?? modes);
}

function configOption(session: unknown, category: string): Choices | undefined {
  const option = documents(valueAt(session, ["configOptions"])).find((entry) => entry.category === category);
  if (!option) return undefined;
  const values = documents(option.options).flatMap((entry) => ("group" in entry ? documents(entry.options) : [entry]));
  return {
    available: values.map(({ value, name }) => choice(value, name)),
    current: typeof option.currentValue === "string" ? option.currentValue : null,
    select: (value) => ({ method: "session/set_config_option", params: { configId: option.id, value } }),
  };
}

function ownField(
  session: unknown,
  field: string,
  list: string,
  currentKey: string,
  idKey: string,
  method: string,
): Choices {
  const current = valueAt(session, [field, currentKey]);
  return {
    available: documents(valueAt(session, [field, list])).map((entry) => choice(entry[idKey] ?? entry.id, entry.name)),
    current: typeof current === "string" ? current : null,
    select: (id) => ({ method, params: { [idKey]: id } }),
  };
}

function choice(id: unknown, name: unknown): Choice {
  return { id: String(id), name: String(name ?? id) };
}

function documents(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isDocument) : [];
}
