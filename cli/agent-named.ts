import type { Registry } from "../index.js";

/** The id of the agent that `word` names, to tell an agent from what should stand in its place. */
export async function agentNamed(word: string, registry: Registry): Promise<string | undefined> {
  const named = (name: string): boolean => name.toLowerCase() === word.toLowerCase();
  return (await registry.descriptors()).find(({ id, name, aliases = [] }) => [id, name, ...aliases].some(named))?.id;
}
