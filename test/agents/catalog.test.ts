import { join } from "node:path";
import { stringify as toToml } from "smol-toml";
import { builtInAgents } from "../../agents/catalog.js";
import { type AgentDescriptor, descriptorSchema } from "../../agents/schema/descriptor.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import { setValueAt } from "../../base/key-path.js";
import { AcpClient } from "../support/acp-client.js";
import { fakeAgentPackage, fakeAgentText, writeFakeAgent } from "../support/fake-agent.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";

/** No shipped lock has it, so the loopback registry's packages are accepted. */
const VERSION = "0.0.1";

test("every descriptor passes the schema unchanged, and every package has a pin", () => {
  for (const agent of builtInAgents) {
    expect(descriptorSchema.parse(agent)).toEqual(agent);
    const packages = agent.adapter ? [agent.adapter, ...(agent.adapter.companions ?? [])] : [];
    for (const entry of packages) expect(shippedVersion(entry), entry.package).toMatch(/^\d+\.\d+\.\d+$/);
  }
});

test("no two agents answer to the same word", () => {
  const words = builtInAgents.flatMap(({ id, name, aliases = [] }) => [
    ...new Set([id, name.toLowerCase(), ...aliases]),
  ]);
  expect(words.filter((word, index) => words.indexOf(word) !== index)).toEqual([]);
});

/** Puts the fake agent wherever the descriptor looks for a program. */
async function standIn({ adapter, native, programs = {} }: AgentDescriptor, { bin, registry }: Machine) {
  if (native) {
    const { args = [], startsWith = "", includes = "" } = native.check ?? {};
    const agent = await writeFakeAgent(join(bin, "fake-agent"));
    const check = `[ "$*" = "${args.join(" ") || "no check"}" ] && echo "${startsWith} 9.0.0 ${includes}" && exit`;
    for (const name of [native.command, ...(native.siblings ?? [])]) {
      put(join(bin, name), `#!/bin/sh\n${check}\nexec ${agent} "$@"\n`);
    }
  }
  if (!adapter) return;
  const files: Record<string, Record<string, string>> = { [adapter.package]: {} };
  for (const [program, { files: [glob] = [] }] of Object.entries(programs)) {
    const example = glob?.replace(/\{([^,]*),.*?\}/g, "$1").replaceAll("*", "any");
    const [, name, path] = /^((?:@[^/]+\/)?[^/]+)\/(.+)$/.exec(example ?? "") ?? [];
    const text = program === adapter.interpreter ? '#!/bin/sh\nexec node "$@"\n' : await fakeAgentText();
    if (name && path) files[name] = { ...files[name], [path]: text };
  }
  const binOf = (name: string) => Object.values(programs).find((program) => program.package === name)?.bin;
  const { [adapter.package]: own, ...others } = files;
  const manifest = { dependencies: Object.fromEntries(Object.keys(others).map((name) => [name, VERSION])) };
  const main = { name: adapter.package, bin: adapter.bin ?? binOf(adapter.package) };
  registry.publish(await fakeAgentPackage({ ...main, version: VERSION, manifest, files: own }));
  for (const [name, content] of Object.entries(others)) registry.publish({ name, version: VERSION, files: content });
  for (const entry of adapter.companions ?? []) {
    const version = shippedVersion(entry);
    registry.publish(await fakeAgentPackage({ name: entry.package, version, bin: binOf(entry.package) }));
  }
}

type CredentialFile = NonNullable<NonNullable<AgentDescriptor["credentials"]>["files"]>[number];

/** A file that the descriptor takes for a login. */
function loginText({ path, login, perProvider }: CredentialFile) {
  const entry = {};
  setValueAt(entry, (login?.at(-1)?.key ?? "key").split("."), `login in ${path}`);
  const document = perProvider ? { provider: entry } : entry;
  return path.endsWith(".toml") ? toToml(document) : JSON.stringify(document);
}

describe.each(builtInAgents.map((agent) => [agent.id, agent] as const))("%s", (id, descriptor) => {
  const { adapter, native, credentials, env } = descriptor;

  test("[G9] [G10] is found, planned and started with its arguments, and has its credentials and no relocating variable", async ({
    machine,
  }) => {
    // The fake agent runs on any Node.
    const agent = { ...descriptor, ...(adapter && { adapter: { ...adapter, version: VERSION, node: undefined } }) };
    const relocating = Object.keys(env?.relocating ?? {});
    for (const name of relocating) machine.env[name] = join(machine.root, "nowhere", name);
    const available = async () => (await (await machine.open()).show(agent)).available;
    if (native) expect(await available()).toBe(false);
    await standIn(descriptor, machine);
    expect(await available()).toBe(true);

    const look = async (auth?: "env" | "file") => {
      await using launched = await (await machine.open()).launch(agent, { auth });
      const client = new AcpClient(launched);
      return { ...(await client.act("report")), files: await client.act("files", { path: "~" }) };
    };

    const keys = Object.fromEntries((credentials?.keys ?? []).map((key) => [key.env, `value of ${key.env}`]));
    Object.assign(machine.env, keys);
    const auth = credentials?.keys ? "env" : undefined;
    const plan = await (await machine.open()).plan(agent, { auth });
    expect(JSON.stringify(plan)).not.toContain("value of");
    const withKeys = await look(auth);
    expect(Object.keys(withKeys.env)).toEqual(expect.arrayContaining(Object.keys(plan.env)));
    expect(withKeys.argv).toEqual(
      adapter ? (adapter.args ?? []) : (native?.acpOn?.[process.platform as "linux"] ?? native?.acp),
    );
    expect(withKeys.home).toContain(join(machine.dir, "homes", id));
    expect(withKeys.env).toMatchObject({ ...keys, ...env?.set, ...adapter?.env });
    expect(relocating.filter((name) => name in withKeys.env)).toEqual([]);

    const files = credentials?.files ?? [];
    for (const file of files) put(join(machine.home, file.path), loginText(file));
    const withFiles = await look("file");
    const seen = files.filter(({ path }) => withFiles.files[path]?.text?.includes(`login in ${path}`));
    expect(seen).toEqual(files.filter(({ singleUse }) => singleUse !== true));
  });
});
