import type { Connection } from "./connection.js";

/** The way to one supervisor, for one inspection or launch. */
export interface Route {
  /** Throws if no supervisor answers. `greet` sends the first order, on each attempt. */
  connect(greet: (connection: Connection) => void): Promise<Connection>;
  /** The client's command that runs the bootstrap with this argument, on a terminal if `tty`. */
  terminalCommand(socket: string, tty: boolean): readonly [string, ...string[]];
  /** Why the supervisor may have gone, if the target can tell more than the client did. */
  explainLoss?(): Promise<string | undefined>;
  /** Gives back what `connect` took. `idle` says that nothing of the agent runs any more. */
  release?(idle: boolean): Promise<void>;
}
