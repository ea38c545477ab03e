import { join } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { readState, type StateKind } from "../../base/state-file.js";
import { canonical } from "../store/layout.js";
import { unlessCorrupt } from "../store/receipt.js";
import { select } from "./effective.js";
import { entryFor, isSelection, readPins, type Selection } from "./pins.js";
import { rewriteShared } from "./shared-file.js";

/** What this machine installed without a pin. Each list is newest first. */
export interface Use {
  readonly package: string;
  /** Shipped pins: the one in force, and the one before. */
  readonly defaults: readonly Selection[];
  /** Versions named for one command, and candidates for a pin. */
  readonly oneOffs: readonly Selection[];
}

const REMEMBERED = { defaults: 2, oneOffs: 3 };

const historyFile: StateKind<Map<string, Use>> = {
  what: "version history",
  remedy: "Delete it",
  parse: ({ agents }) => {
    const uses = Object.entries(agents as Record<string, Use>);
    return uses.every(([, use]) => [...use.defaults, ...use.oneOffs].every(isSelection)) ? new Map(uses) : undefined;
  },
};

export function readHistory(context: Context): Map<string, Use> {
  return unlessCorrupt(() => readState(historyPath(context), historyFile)) ?? new Map();
}

export function isSame(left: Selection, right: Selection): boolean {
  return left.version === right.version && canonical(left.companions ?? {}) === canonical(right.companions ?? {});
}

/** Where `rollback` leads: the version before the last switch, be that an operator's or an upgrade's. */
export function previousVersion(descriptor: AgentDescriptor, context: Context): Selection | undefined {
  const { pinned, previous, unpinnedAt } = entryFor(descriptor, readPins(context)) ?? {};
  const shipped = select(descriptor);
  if (pinned || (previous && unpinnedAt === shipped.version)) return previous;
  const { defaults = [] } = entryFor(descriptor, readHistory(context)) ?? {};
  return [...defaults, previous ?? shipped].find((selection) => !isSame(selection, shipped));
}

export function remember(
  descriptor: AgentDescriptor,
  list: keyof typeof REMEMBERED,
  selection: Selection,
  context: Context,
): Promise<void> {
  const withIt = (known: readonly Selection[]): Selection[] =>
    [selection, ...known.filter((other) => !isSame(other, selection))].slice(0, REMEMBERED[list]);
  return changeUse(descriptor, (use) => ({ ...use, [list]: withIt(use[list]) }), context);
}

export function forgetOneOff(descriptor: AgentDescriptor, selection: Selection, context: Context): Promise<void> {
  const without = (use: Use): Use => ({ ...use, oneOffs: use.oneOffs.filter((other) => !isSame(other, selection)) });
  return changeUse(descriptor, without, context);
}

async function changeUse(descriptor: AgentDescriptor, change: (use: Use) => Use, context: Context): Promise<void> {
  const unused = { package: descriptor.adapter?.package ?? "", defaults: [], oneOffs: [] };
  const useIn = (history: Map<string, Use>): Use => entryFor(descriptor, history) ?? unused;
  const known = useIn(readHistory(context));
  if (canonical(change(known)) === canonical(known)) return;
  const next = (): object => {
    const history = readHistory(context);
    return { agents: Object.fromEntries(history.set(descriptor.id, change(useIn(history)))) };
  };
  await rewriteShared(historyPath(context), next, context.signal);
}

function historyPath({ dirs }: Context): string {
  return join(dirs.data, "history.json");
}
