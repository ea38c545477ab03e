import { randomUUID } from "node:crypto";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { promptText } from "../../support/fake-agent/acp.js";
import { actions } from "../../support/fake-agent/actions.js";
import { connect, RpcError } from "../../support/fake-agent/rpc.js";
import { authFile, authFiles, credential, readJson } from "./account.js";
import { NOT_LOGGED_IN, readTurns, takeTurn } from "./sessions.js";

declare const BUILT_IN: { version: string; build: string };

/** Gets the arguments after its name. A number that it returns is the exit code. */
export type MuseCommand = (args: string[]) => unknown;

function saveAuth(text: string) {
  chmodSync(actions.write({ path: authFile(), text }).path, 0o600);
}

/** Not MSP: one turn comes as JSON on stdin, and its outcome goes to stdout. */
async function serve(args: string[]) {
  if (args.includes("--help")) return console.log("Usage: muse serve [OPTIONS]");
  if (!process.env.META_API_KEY && readJson(authFile())?.storage === "keychain") {
    console.error("credentials are in a keychain that this system does not have");
    return 3;
  }
  const { sessionId, prompt } = JSON.parse(readFileSync(0, "utf8"));
  console.log(JSON.stringify(credential() ? { answer: await takeTurn(sessionId, prompt) } : { error: NOT_LOGGED_IN }));
}

/** Unlike the adapter, it fails at `session/new` when logged out. The rest of its replies are guesses. */
function acp() {
  if (process.env.MUSE_EXPERIMENTAL_ACP !== "on") return 5;
  const write = (line: string) => process.stdout.write(line);
  const client = connect(process.stdin, write, async (method, { sessionId, prompt }) => {
    if (method === "initialize") return { protocolVersion: 1, agentInfo: { name: "muse", version: BUILT_IN.version } };
    if (!credential()) throw new RpcError(-32000, NOT_LOGGED_IN);
    if (method === "session/new") return { sessionId: randomUUID() };
    if (method !== "session/prompt") throw new RpcError(-32601, `Method not found: ${method}`);
    const content = { type: "text", text: await takeTurn(sessionId, promptText(prompt)) };
    client.notify("session/update", { sessionId, update: { sessionUpdate: "agent_message_chunk", content } });
    return { stopReason: "end_turn" };
  });
}

const printReport = () => console.log(JSON.stringify(actions.report()));
const printVersion = () => console.log(`Muse Code ${BUILT_IN.version} (${BUILT_IN.build})`);

const commands: Record<string, MuseCommand> = {
  "--version": printVersion,
  "-V": printVersion,
  serve,
  acp,
  login() {
    console.log("Open https://example.invalid/device and enter the code ABCD-EFGH");
    saveAuth(authFiles.loggedIn("made-up-login-of-this-home"));
  },
  logout: () => saveAuth(authFiles.loggedOut),
  export(args) {
    const value = (flag: string) => args[args.indexOf(flag) + 1]!;
    const turns = readTurns(value("--session"));
    writeFileSync(value("--out"), JSON.stringify(turns));
    return turns.length > 0 ? 0 : 1;
  },
};

/** Any unknown first word opens the terminal UI, which here prints the fake agent's report. */
export async function runMuse(more: Record<string, MuseCommand> = {}) {
  const [name = "", ...args] = process.argv.slice(2);
  const code = await (new Map(Object.entries({ ...commands, ...more })).get(name) ?? printReport)(args);
  if (typeof code === "number") process.exitCode = code;
}
