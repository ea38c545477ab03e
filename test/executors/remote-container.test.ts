import { join } from "node:path";
import type { Context } from "../../base/context.js";
import type { Executor } from "../../runtime/executors/executor.js";
import { BOOTSTRAP } from "../../runtime/executors/remote/bootstrap.js";
import { Connection } from "../../runtime/executors/remote/connection.js";
import { inspectRemotely } from "../../runtime/executors/remote/inspect.js";
import type { Route } from "../../runtime/executors/remote/route.js";
import { startRemotely } from "../../runtime/executors/remote/start.js";
import { AcpClient } from "../support/acp-client.js";
import { expect, test } from "../support/fixture.js";

/** A supervisor that runs here, with these variables as a pod would give them. */
function podWith(variables: string[], root: string): Executor {
  const argv = ["env", ...variables, process.execPath, "-e", BOOTSTRAP] as const;
  const route = (context: Context): Route => ({
    connect(greet) {
      const connection = new Connection({ argv, target: "the pod", hints: { client: "", node: "" } }, context);
      greet(connection);
      return connection.open();
    },
    terminalCommand: () => argv,
  });
  const folders = { homes: join(root, "homes"), store: join(root, "trees"), cwd: join(root, "workspace") };
  const place = { key: "pod", site: { kind: "container", folders }, nativeHint: () => "" } as const;
  return {
    name: "pod",
    inspect: (request, context) => inspectRemotely({ ...place, route: () => route(context) }, request, context),
    start: (plan, context) => startRemotely(route(context), plan, context),
  };
}

test("[G9] a pod's variables reach the agent, but for those that would move its state", async ({ machine }) => {
  await machine.addAgent({ descriptor: { env: { relocating: { FAKE_HOME: ".fake" } } } });
  const moved = join(machine.root, "moved");
  const executor = podWith([`FAKE_HOME=${moved}`, `XDG_CONFIG_HOME=${moved}`, "TEAM=blue"], join(machine.root, "pod"));
  await using agent = await (await machine.open()).launch("fake", { executor });
  const client = new AcpClient(agent);
  await client.initialize();

  const { env } = await client.act("report");
  expect([env.FAKE_HOME, env.XDG_CONFIG_HOME, env.TEAM]).toEqual([undefined, undefined, "blue"]);
});
