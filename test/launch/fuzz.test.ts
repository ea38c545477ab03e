import { join } from "node:path";
import fc from "fast-check";
import { valid } from "semver";
import { builtInAgents } from "../../agents/catalog.js";
import { judgeCheck } from "../../agents/discovery/native-check.js";
import { checkDescriptor } from "../../agents/user-descriptors.js";
import { AgentError } from "../../base/errors.js";
import { readUserJson } from "../../base/user-json.js";
import { AcpClient } from "../support/acp-client.js";
import { expect, put, test } from "../support/fixture.js";

const seed = 20_270_102;
const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("../x", "/etc", "a\0b", "", " ", "__proto__"));

/** A copy with one value replaced. `steps` picks a key at each level. */
function mutate(value: any, [step, ...rest]: number[], replacement: unknown): unknown {
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length]!;
  return Object.assign(structuredClone(value), { [key]: mutate(value[key], rest, replacement) });
}

const mutants = (samples: readonly unknown[]) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), junk)
    .map(([sample, steps, replacement]) => JSON.stringify(mutate(sample, steps, replacement)));

test("a damaged descriptor is read or refused with its file's name, and no path of it leaves the home", ({
  machine,
}) => {
  const path = join(machine.root, "descriptor.json");
  const cut = fc.tuple(mutants(builtInAgents), fc.nat(2000)).map(([text, end]) => text.slice(0, end));
  const check = (content: string | Uint8Array) => {
    let descriptor: ReturnType<typeof checkDescriptor>;
    try {
      descriptor = checkDescriptor(readUserJson(put(path, content), "descriptor"), `descriptor ${path}`);
    } catch (error) {
      expect(error).toBeInstanceOf(AgentError);
      return void expect((error as Error).message).toContain(path);
    }
    const { id, credentials, settings = [], portable = [], rules = [] } = descriptor;
    const files = [...(credentials?.files ?? []), ...settings].map((file) => file.path);
    for (const inner of [id, ...files, ...portable, ...rules]) expect(join("/home", inner)).toMatch(/^\/home(\/|$)/);
  };

  fc.assert(fc.property(fc.oneof(mutants(builtInAgents), cut, fc.uint8Array()), check), { seed, numRuns: 600 });
});

test("any output of a check gives a valid version or none, and a plain one is found among noise", () => {
  const descriptor = { id: "a", name: "A", native: { command: "a", check: { args: [], startsWith: "Tool" } } };
  const versionIn = (output: string) => judgeCheck(descriptor, { path: "a", exitCode: 0, output })?.version;
  const noise = fc.string({ unit: fc.constantFrom(..."0019..-+v \n\r\0é\u001b["), maxLength: 60 });

  fc.assert(
    fc.property(noise, noise, fc.tuple(fc.nat(9999), fc.nat(9999), fc.nat(9999)), (before, after, parts) => {
      const found = versionIn(`Tool ${after}`) ?? null;
      expect(valid(found)).toBe(found);
      expect(versionIn(`${before}.\nTool ${parts.join(".")} ${after}`)).toBe(parts.join("."));
    }),
    { seed, numRuns: 1000 },
  );
});

test("[G15] whatever an agent prints, and however it is cut, the client gets just its messages", async ({
  machine,
}) => {
  await machine.addNativeAgent();
  await using agent = await (await machine.open()).launch("fake");
  const client = new AcpClient(agent);
  const message = fc
    .jsonValue({ maxDepth: 2 })
    .map((params) => JSON.stringify({ jsonrpc: "2.0", method: "x", params }));
  const noise = fc.oneof(
    fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)),
    fc.json({ maxDepth: 1 }).map((text) => Buffer.from(text)),
    message.map((text) => Buffer.from(text.slice(0, -1))),
  );
  const lines = fc.sample(fc.oneof(message, noise), { seed, numRuns: 1000 });
  const bytes = Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from("\n")]));

  for (let start = 0; start < bytes.length; start += 997) {
    client.notify("_fake/print", { base64: bytes.subarray(start, start + 997).toString("base64") });
  }
  await client.act("echo");
  expect(client.lines.slice(0, -1)).toEqual(lines.filter((line) => typeof line === "string"));
});

test("a handshake with replies of any shape ends in a result or one of our errors", async ({ machine }) => {
  const replies = {
    hello: {
      protocolVersion: 1,
      agentInfo: { name: "a", version: "1.0.0" },
      authMethods: [{ id: "a", _meta: { "terminal-auth": { command: "a", args: [] } } }],
    },
    session: {
      sessionId: "s",
      modes: { currentModeId: "a", availableModes: [{ id: "a" }] },
      configOptions: [{ id: "m", category: "model", options: [{ value: "a" }] }],
    },
    turn: { stopReason: "end_turn" },
  };
  const answer = `while read -r line; do
    case $line in *'"initialize"'*) result=$HELLO;; *session/new*) result=$SESSION;; *) result=$TURN;; esac
    id=\${line#*'"id":'}; printf '{"jsonrpc":"2.0","id":%s,"result":%s}\\n' "\${id%%,*}" "$result"
  done`;
  put(join(machine.bin, "canned"), `#!/bin/sh\n${answer}\n`);
  const descriptor = { id: "canned", name: "Canned", native: { command: "canned", acp: [] } };
  const library = await machine.open();

  const outcomes = [];
  for (const text of [JSON.stringify(replies), ...fc.sample(mutants([replies]), { seed, numRuns: 30 })]) {
    const entries = Object.entries(JSON.parse(text)).map(([name, reply]) => [
      name.toUpperCase(),
      JSON.stringify(reply),
    ]);
    const options = { env: Object.fromEntries(entries) };
    const calls = [library.probe(descriptor, options), library.prompt(descriptor, "hi", options)];
    outcomes.push(
      await Promise.all(
        calls.map((call) =>
          call.then(
            () => "ok",
            (error) => (error.name === "AgentError" ? "refused" : `${text}: ${error}`),
          ),
        ),
      ),
    );
  }
  expect(outcomes[0]).toEqual(["ok", "ok"]);
  expect(outcomes.flat().filter((outcome) => !["ok", "refused"].includes(outcome))).toEqual([]);
});
