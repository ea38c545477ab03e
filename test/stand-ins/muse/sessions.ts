import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { actions, answerPrompt, listFiles } from "../../support/fake-agent/actions.js";
import { configRoot, credential, dataRoot, readJson } from "./account.js";

export const NOT_LOGGED_IN = "not logged in: run /login to add an API key";

const store = () => join(dataRoot(), "muse/sessions");

function findLog(sessionId: string) {
  const name = Object.keys(listFiles(store())).find((path) => path.endsWith(`/${sessionId}/session.jsonl`));
  return name && join(store(), name);
}

export function readTurns(sessionId: string): { cwd: string; prompt: string; answer: string }[] {
  const log = findLog(sessionId);
  const lines = log ? readFileSync(log, "utf8").trim().split("\n") : [];
  return lines.map((line) => JSON.parse(line));
}

/** Muse's shell tool needs new user and network namespaces, and fails where they are denied. */
function shell({ command }: { command: string }) {
  const cwd = process.cwd();
  const view = ["--ro-bind", "/", "/", "--dev", "/dev", "--bind", cwd, cwd, "--chdir", cwd];
  const args = ["--unshare-user", "--unshare-net", ...view, "/bin/sh", "-c", command];
  const { status, stdout, stderr, error } = spawnSync("bwrap", args, { encoding: "utf8" });
  return { code: status, stdout: stdout ?? "", stderr: stderr ?? String(error) };
}

/** Answers as the fake agent does, with three more actions. A session is stored by its first turn. */
export async function takeTurn(sessionId: string, prompt: string) {
  const settings = () => readJson(join(configRoot(), "muse/settings.json")) ?? {};
  const answer = await answerPrompt(prompt, { ...actions, shell, settings, whoami: credential });
  const day = new Date().toISOString().slice(0, 10).replaceAll("-", "/");
  const log = findLog(sessionId) ?? join(store(), day, sessionId, "session.jsonl");
  mkdirSync(dirname(log), { recursive: true });
  appendFileSync(log, `${JSON.stringify({ cwd: process.cwd(), prompt, answer })}\n`);
  return answer;
}
