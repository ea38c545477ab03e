import { appendFileSync, writeSync } from "node:fs";
import { acpMethods } from "./acp.js";
import { actions } from "./actions.js";
import { connect, RpcError } from "./rpc.js";
import { DEATH_MARKER, type FakeSettings, LIFETIME_MS, MADE_UP_TOKEN, NOISE, type Phase } from "./settings.js";

declare const BUILT_IN: FakeSettings;

const args = process.argv.slice(2);
const settings: FakeSettings = { ...BUILT_IN, ...JSON.parse(process.env.FAKE_AGENT ?? "{}") };
const linger = () => new Promise(() => setTimeout(() => process.exit(99), LIFETIME_MS));

function record(entry: object) {
  try {
    if (settings.journal) appendFileSync(settings.journal, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
  } catch {
    // A confined agent cannot reach it.
  }
}

async function misbehave(phase: Phase) {
  if (settings.die === phase) {
    const leaked = (settings.leak ?? []).map((name) => `rejected ${process.env[name]}\n`).join("");
    writeSync(2, `${DEATH_MARKER}\nrequest failed with ${MADE_UP_TOKEN}\n${leaked}`);
    process.exit(settings.exitCode ?? 1);
  }
  if (settings.hang === phase) {
    writeSync(2, `fake agent: stuck with ${MADE_UP_TOKEN}\n`);
    await linger();
  }
  if (settings.authRequired === phase) throw new RpcError(-32000, "Authentication required");
  if (settings.fail === phase) throw new RpcError(-32603, `Internal error: ${DEATH_MARKER}`);
}

function serve() {
  const noise = settings.noise === true ? NOISE : settings.noise || [];
  const write = (line: string) => process.stdout.write([...noise, line].join("\n"));
  const client = connect(process.stdin, write, async (method, params) => {
    record({ event: method });
    await misbehave(method);
    if (!Object.hasOwn(methods, method)) throw new RpcError(-32601, `Method not found: ${method}`);
    return methods[method]!(params);
  });
  const methods = acpMethods(settings, client);
  process.stdin.on("end", () => {
    record({ event: "eof" });
    // Replies to what came just before the end are still written.
    if (!settings.stubborn) setImmediate(() => process.stdout.write("", () => process.exit(0)));
  });
}

async function main() {
  if (settings.stubborn) {
    process.on("SIGTERM", () => record({ event: "SIGTERM" }));
    process.stdout.on("error", () => {});
    linger();
  }
  if (args.includes("--version")) {
    record({ event: "version" });
    await misbehave("version");
    return console.log(settings.versionOutput ?? `${settings.name ?? "fake-acp"} ${settings.version ?? "1.0.0"}`);
  }
  record({ event: "start", args });
  for (const file of settings.requires ?? []) actions.import({ file });
  for (const pid of (await actions.spawn({ kinds: settings.children ?? [] })).pids) record({ event: "child", pid });
  await misbehave("start");
  if (!(settings.terminalArgs ?? ["login", "tui"]).some((word) => args.includes(word))) return serve();

  const written = args.includes("login") ? Object.entries(settings.loginWrites ?? {}) : [];
  for (const [path, text] of written) actions.write({ path: `~/${path}`, text });
  process.stdout.write(`${JSON.stringify(actions.report())}\n`, () => process.exit(settings.exitCode ?? 0));
}

main();
