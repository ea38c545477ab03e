import { announce, type Context, warn } from "../../../base/context.js";
import { AgentError, messageOf } from "../../../base/errors.js";
import { randomId } from "../../../base/files.js";
import { quoteAll } from "../../../base/shell-quote.js";
import { sleep } from "../../../base/wait.js";
import { BOOTSTRAP, OLDEST_NODE } from "../remote/bootstrap.js";
import { Connection } from "../remote/connection.js";
import type { Route } from "../remote/route.js";
import { SUPERVISOR_COMMAND } from "./holder.js";
import { accessHint, kubectl } from "./kubectl.js";
import { agentContainer, imageOf, type PodRequest, podManifest } from "./manifest.js";
import { type PodState, podState } from "./pod-state.js";

/** A container can be entered up to a second before its status says so. For this long we simply try. */
const EAGER_MS = 1500;
/** The kubelet looks for a pod's volumes every 300 ms, so no container is there sooner. */
const FIRST_PAUSE_MS = 400;
const EAGER_PAUSE_MS = 75;
const NOT_YET = /container not found|does not have a host|pod does not exist|not (created|running)|pod not found/;
const LONGEST_PAUSE_MS = 2000;
/** A pod that is this slow without giving a reason may have one in its events. */
const PATIENCE_MS = 5000;

/** One pod, from its creation to its deletion. */
export class PodRoute implements Route {
  readonly #pod: PodRequest;
  readonly #container: string;
  readonly #scope: readonly string[];
  readonly #timeoutSeconds: number;
  readonly #context: Context;
  #created = false;

  constructor(pod: Omit<PodRequest, "name">, scope: readonly string[], context: Context, timeoutSeconds = 300) {
    // A launch may start twice, and its first pod may still be ending.
    this.#pod = { ...pod, name: `kandev-agent-${pod.runId}-${randomId(4)}` };
    this.#container = agentContainer(pod.template).name;
    this.#scope = scope;
    this.#timeoutSeconds = timeoutSeconds;
    this.#context = context;
  }

  async connect(greet: (connection: Connection) => void): Promise<Connection> {
    // To check fields kubectl first downloads a schema, and only a template can have a misspelt one.
    const validate = `--validate=${this.#pod.template.spec ? "strict" : "ignore"}`;
    await this.#kubectl(["create", "--filename=-", validate], JSON.stringify(podManifest(this.#pod)));
    this.#created = true;
    const start = Date.now();
    for (let pause = FIRST_PAUSE_MS; Date.now() - start < EAGER_MS; pause = EAGER_PAUSE_MS) {
      await sleep(pause);
      try {
        return await this.#enter(greet);
      } catch (error) {
        if (!NOT_YET.test(messageOf(error))) break;
      }
    }
    await this.#untilRunning(start);
    return this.#enter(greet);
  }

  terminalCommand(socket: string, tty: boolean): [string, ...string[]] {
    return this.#exec([`--tty=${tty}`], ["node", "-e", BOOTSTRAP, socket]);
  }

  async explainLoss(): Promise<string | undefined> {
    const state = await this.#state().catch(() => undefined);
    return state?.reason;
  }

  async release(idle: boolean): Promise<void> {
    if (!this.#created) return;
    // When only the holder is left there is nothing to wait for.
    const args = [
      "delete",
      "pod",
      this.#pod.name,
      "--ignore-not-found",
      ...(idle ? ["--force", "--grace-period=0"] : []),
    ];
    await this.#kubectl(args).catch((error) => {
      const command = quoteAll(["kubectl", ...this.#scope, ...args]);
      warn(this.#context, `The pod is still there, so run \`${command}\`. ${messageOf(error)}`);
    });
  }

  #enter(greet: (connection: Connection) => void): Promise<Connection> {
    const hints = {
      client: accessHint(this.#scope),
      node: `Choose an \`--image\` that has \`sh\`, and Node ${OLDEST_NODE} or newer on its PATH`,
    };
    const target = `the pod of \`${imageOf(this.#pod.template, this.#pod.image)}\``;
    const connection = new Connection({ argv: this.#exec([], SUPERVISOR_COMMAND), target, hints }, this.#context);
    greet(connection);
    return connection.open();
  }

  async #untilRunning(start: number): Promise<void> {
    let shown: string | undefined;
    for (;;) {
      this.#context.signal?.throwIfAborted();
      const { phase, reason: given } = await this.#state();
      if (phase === "running") return;
      const waited = Date.now() - start;
      const late = waited > this.#timeoutSeconds * 1000;
      const reason = given ?? (late || waited > PATIENCE_MS ? await this.#lastEvent() : undefined);
      if (phase === "failed" || late) {
        throw new AgentError({
          code: "EXECUTOR_UNAVAILABLE",
          message: `The pod did not start${late ? ` in ${this.#timeoutSeconds} s` : ""}: ${reason ?? "the cluster gives no reason"}`,
          hint: "Check `--image`, `--volume-claim`, the limits and the pod template against that reason",
        });
      }
      if (reason && reason !== shown) announce(this.#context, `Waiting for the pod: ${reason}`);
      shown = reason;
      await sleep(Math.min(waited / 20, LONGEST_PAUSE_MS));
    }
  }

  async #state(): Promise<PodState> {
    const text = await this.#kubectl(["get", "pod", this.#pod.name, "--ignore-not-found", "--output=json"]);
    return podState(text ? JSON.parse(text) : undefined, this.#container);
  }

  async #lastEvent(): Promise<string | undefined> {
    const selector = `--field-selector=involvedObject.name=${this.#pod.name}`;
    // The right to read events is not required.
    const text = await this.#kubectl(["get", "events", selector, "--output=jsonpath={.items[-1:].message}"]).catch(
      () => "",
    );
    return text || undefined;
  }

  #exec(flags: string[], command: string[]): [string, ...string[]] {
    const pod = [this.#pod.name, `--container=${this.#container}`];
    return ["kubectl", ...this.#scope, "exec", "--stdin", "--quiet", ...flags, ...pod, "--", ...command];
  }

  #kubectl(args: string[], input?: string): Promise<string> {
    return kubectl(this.#scope, args, this.#context, input);
  }
}
