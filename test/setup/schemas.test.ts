import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { builtInAddons } from "../../agents/addons.js";
import { builtInAgents } from "../../agents/catalog.js";
import { shippedFile } from "../../base/package-root.js";
import { leafCommands } from "../../scripts/generate/commands.js";
import { outputSchemaPath, outputSchemas } from "../../scripts/generate/schemas.js";
import { fakeAgentPackage } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";

const published = (path: string) => z.fromJSONSchema(JSON.parse(readFileSync(shippedFile(path), "utf8")));

test("every command's real --json output fits its published schema, with no field left out", {
  timeout: 240_000,
}, async ({ machine, kandev, registry }) => {
  const install = { url: `${registry.url}install.sh`, interpreter: "sh", directoryVariable: "TO" } as const;
  await machine.addAgent({ descriptor: { portable: ["notes"], credentials: { token: "FAKE_TOKEN" } } });
  await machine.addNativeAgent({ id: "native", descriptor: { native: { install } } });
  registry.publish(await fakeAgentPackage({ name: "fake-acp", version: "2.0.0" }));
  put(join(machine.home, "notes"), "text");
  put(join(machine.dir, "config/addons/extra.json"), {
    id: "extra",
    agents: ["fake"],
    steps: [{ write: "a", text: "" }],
  });
  put(join(machine.workspace, "index.json"), [
    { id: "one", version: "1.0.0", distribution: { uvx: { package: "one" } } },
    1,
  ]);
  const unseen = new Set(["error", ...leafCommands().map(([name]) => name)]);
  const fits = (name: string, output: unknown) => {
    published(outputSchemaPath(name)).parse(output);
    // Parsing drops the fields that a schema does not know.
    expect(outputSchemas[name]?.parse(output), name).toEqual(output);
    unseen.delete(name);
  };
  const run = async (lines: string[], using = kandev.with({ input: "made-up-token" })) => {
    for (const line of lines) {
      const name = Object.keys(outputSchemas).find((command) => `${line} `.startsWith(`${command} `));
      fits(name ?? line, await using.json(...line.split(" ")));
    }
  };

  await run(["install fake", "install native native --native --dry-run", "install native --native --print"]);
  await run(["login fake --token", "list", "show fake", "run fake --dry-run", "probe native", "prompt native hi"]);
  await run(["versions fake", "outdated fake", "pin fake 2.0.0", "rollback fake", "unpin fake", "verify", "repair"]);
  await run(["bundle export all.tar fake", "bundle import all.tar", "prune", "import index.json", "completion zsh"]);
  await run(["home sync fake", "addon add fake extra", "addon list", "addon remove fake extra"]);
  await run(["home list", "home path fake", "home remove fake --yes"]);
  await kandev.run("native").open(machine.workspace);
  await run(["ps", "stop native"]);
  // With this PATH it finds none of this machine's engines to ask.
  await run(["doctor"], kandev.with({ env: { PATH: machine.bin } }));
  fits("error", JSON.parse((await kandev("show", "nope", "--json")).stdout));

  expect([...unseen]).toEqual(["tui"]);
});

test("the published schemas take the built-in descriptors and a config file, and refuse a mistyped field", () => {
  const samples = {
    descriptor: builtInAgents,
    addon: builtInAddons,
    config: [{ defaults: { executor: "docker", env: { A: true } }, agents: { claude: { memory: "4g" } } }],
  };
  for (const [name, documents] of Object.entries(samples)) {
    const schema = published(`specs/schemas/${name}.json`);
    for (const document of documents) schema.parse(JSON.parse(JSON.stringify(document)));
    expect(schema.safeParse({ ...documents[0], mistyped: 1 }).success).toBe(false);
  }
});
