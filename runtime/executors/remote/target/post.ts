import type { SupervisorChannel } from "../messages.js";

type Annex = typeof import("./annex.js");

/** What every step of the supervisor has. */
export interface Post {
  readonly channel: SupervisorChannel;
  /** Resolves on an order to stop, a lost connection or a signal, whose name it then gives. */
  readonly dismissed: Promise<string | undefined>;
  /** The supervisor's own text. */
  readonly source: Buffer;
  /** Fetches the part that a warm launch does without. */
  annex(): Promise<Annex>;
}

export function annexOf(channel: SupervisorChannel): Post["annex"] {
  const fetch = async (): Promise<Annex> => {
    channel.send({ type: "wantAnnex" });
    const answer = await channel.receive("annex");
    if (!answer) throw new Error("The launcher has gone");
    const annex = {};
    new Function("require", "exports", answer.source)(require, annex);
    return annex as Annex;
  };
  let annex: Promise<Annex> | undefined;
  return () => (annex ??= fetch());
}
