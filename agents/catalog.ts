import { MuseACP } from "./catalog/muse.js";
import type { AgentDescriptor } from "./schema/descriptor.js";

export { MuseACP };

/** In the order that `list` shows them. */
export const builtInAgents: readonly AgentDescriptor[] = [MuseACP];
