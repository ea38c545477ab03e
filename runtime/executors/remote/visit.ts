import { readFileSync } from "node:fs";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { shippedFile } from "../../../base/package-root.js";
import { within } from "../../../base/wait.js";
import type { Connection } from "./connection.js";
import type { LauncherChannel, Order, Report } from "./messages.js";
import type { Route } from "./route.js";

/** Far more than the supervisor's own stop sequence takes. */
const STOP_MS = 30_000;

const annex = (): string => readFileSync(shippedFile("dist", "remote", "annex.cjs"), "utf8");

/** One order to one supervisor, from connecting until nothing is left. */
export class Visit {
  readonly channel: LauncherChannel;
  readonly target: string;
  readonly #connection: Connection;
  readonly #route: Route;
  #left?: Promise<void>;

  /** Connects, and runs `work`. If that fails or is aborted, it leaves again. */
  static async begin<T>(route: Route, order: Order, context: Context, work: (visit: Visit) => Promise<T>): Promise<T> {
    const { signal } = context;
    signal?.throwIfAborted();
    let connection: Connection | undefined;
    let visit: Visit | undefined;
    const hangUp = (): void => void connection?.close();
    signal?.addEventListener("abort", hangUp);
    try {
      connection = await route.connect(({ channel }) => channel.send(order));
      visit = new Visit(connection, route);
      signal?.throwIfAborted();
      return await work(visit);
    } catch (error) {
      await (visit ? visit.leave() : route.release?.(true));
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener("abort", hangUp);
    }
  }

  private constructor(connection: Connection, route: Route) {
    this.#connection = connection;
    this.#route = route;
    this.channel = connection.channel;
    this.target = connection.client.target;
    this.channel.receive("wantAnnex").then((asked) => asked && this.channel.send({ type: "annex", source: annex() }));
  }

  /** Throws what the supervisor failed with, or that it has gone. */
  async expect<Type extends Report["type"]>(type: Type): Promise<Extract<Report, { type: Type }>> {
    const report: Report | undefined = await this.channel.receive<Type | "failed">(type, "failed");
    if (!report) throw await this.#connection.loss(await this.#route.explainLoss?.());
    if (report.type !== "failed") return report as Extract<Report, { type: Type }>;
    throw new AgentError({ ...report.failure, message: `On ${this.target}: ${report.failure.message}` });
  }

  leave(): Promise<void> {
    this.#left ??= (async () => {
      this.channel.send({ type: "stop" });
      const done = await within(STOP_MS, this.channel.receive("done"));
      await this.#connection.close();
      await this.#route.release?.(done !== undefined);
    })();
    return this.#left;
  }
}
