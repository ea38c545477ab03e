import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { snapshot } from "../support/observe.js";

const AUTH = ".fake/auth.json";
const keys = [{ env: "FAKE_API_KEY" }];
const copied = { keys, files: [{ path: AUTH, login: [{ key: "token" }] }] };
const singleUse = { keys, token: "FAKE_TOKEN", files: [{ path: AUTH, singleUse: true as const }] };
const withKey = { env: { FAKE_API_KEY: "made-up-key" } };

async function setUp(machine: Machine, credentials: object, login?: object) {
  await machine.addNativeAgent({
    descriptor: { credentials, login: { args: ["login"] } },
    settings: { authRequired: "session/prompt", loginWrites: { [AUTH]: '{"token":"the-homes-own"}' } },
  });
  if (login) put(join(machine.home, AUTH), login);
  return join(machine.home, AUTH);
}

/** The key, token and login file that a launch gives the agent. */
async function seenBy(kandev: Machine["kandev"], ...flags: string[]) {
  const agent = kandev.run("fake", ...flags);
  const [{ env }, files] = await Promise.all([agent.act("report"), agent.act("files")]);
  await agent.close();
  const text = files[AUTH]?.text;
  return { key: env.FAKE_API_KEY, token: env.FAKE_TOKEN, login: text && JSON.parse(text) };
}

const authOf = async (kandev: Machine["kandev"]) => (await kandev.json("show", "fake")).auth;

describe("[G10] copied logins", () => {
  test("an unchanged copy follows the user's file, through a logout too", async ({ machine, kandev }) => {
    const file = await setUp(machine, copied, { token: "first" });
    expect((await kandev.act("fake", "files"))[AUTH]).toEqual({ mode: 0o600, text: '{"token":"first"}' });
    expect((await authOf(kandev)).source).toBe("file");

    put(file, { token: "other" });
    expect((await seenBy(kandev)).login).toEqual({ token: "other" });
    rmSync(file);
    expect((await authOf(kandev)).source).toBe("none");
    expect((await seenBy(kandev)).login).toBeUndefined();
  });

  test("a copy that a killed launch left unrecorded still follows the user's file", async ({ machine, kandev }) => {
    const file = await setUp(machine, copied);
    await kandev.act("fake", "write", { path: `~/${AUTH}`, text: '{"token":"first"}' });
    put(file, { token: "first" });

    expect((await authOf(kandev)).source).toBe("file");
    await seenBy(kandev);
    rmSync(file);
    expect((await seenBy(kandev)).login).toBeUndefined();
  });

  test("a login made in the home outlasts changes to the user's file", async ({ machine, kandev }) => {
    const file = await setUp(machine, copied, { token: "first" });
    await kandev("login", "fake");

    put(file, { token: "other" });
    expect((await seenBy(kandev)).login).toEqual({ token: "the-homes-own" });
    rmSync(file);
    expect((await seenBy(kandev)).login).toEqual({ token: "the-homes-own" });
    expect((await authOf(kandev)).source).toBe("home");
  });

  test("[F25] nothing that an agent writes reaches the user's file", async ({ machine, kandev }) => {
    const file = await setUp(machine, copied, { token: "good" });

    for (const [index, text] of ['{"token":""}', "{broken", '{"token":"another-account"}'].entries()) {
      const agent = kandev.run("fake");
      await agent.act("write", { path: `~/${AUTH}`, text });
      put(file, { token: `login-${index}` });
      expect((await agent.close()).exitCode).toBe(0);
      expect(readFileSync(file, "utf8")).toBe(`{"token":"login-${index}"}`);
    }
  });

  test("a user's file that is half written stops no launch", async ({ machine, kandev }) => {
    put(await setUp(machine, copied), '{"token":"made-up-half');

    expect(await kandev("probe", "fake")).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining("half") });
  });
});

describe("[G10] logins that cannot be copied", () => {
  test("[F1] a refresh token that works once stays with the user, who is told to log in", async ({
    machine,
    kandev,
  }) => {
    await setUp(machine, singleUse, { refresh: "works-once" });
    const before = snapshot(machine.home);

    expect((await seenBy(kandev)).login).toBeUndefined();
    expect(await authOf(kandev)).toMatchObject({ source: "none", reason: expect.stringMatching(/sign.* out|once/) });
    expect(await kandev.error("prompt", "fake", "hello")).toMatchObject({
      code: "AUTH_REQUIRED",
      message: expect.stringMatching(/sign.* out|once/),
      hint: expect.stringContaining("kandev agent login fake"),
    });
    expect(JSON.stringify(snapshot(machine.dir))).not.toContain("works-once");
    expect(snapshot(machine.home)).toEqual(before);
  });

  test("[F1] of a file with a login for each provider, only the reusable ones come", async ({ machine, kandev }) => {
    const files = [{ path: AUTH, perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] }];
    await setUp(machine, { files }, { "a.example": { type: "api", key: "k" }, b: { type: "oauth", refresh: "r" } });

    expect((await seenBy(kandev)).login).toEqual({ "a.example": { type: "api", key: "k" } });
  });

  test("[F2] sessions in one home share one live login, which a new launch leaves alone", async ({
    machine,
    kandev,
  }) => {
    await setUp(machine, singleUse, { refresh: "the-users" });
    await kandev("login", "fake");
    const [first, second] = [kandev.run("fake"), kandev.run("fake")];
    await second.initialize();

    await first.act("write", { path: `~/${AUTH}`, text: '{"token":"rotated"}' });
    expect((await seenBy(kandev)).login).toEqual({ token: "rotated" });
    expect(await second.act("read", { path: `~/${AUTH}` })).toEqual({ text: '{"token":"rotated"}' });
  });

  test("[F9] a login in a keychain is reported as such", async ({ machine, kandev }) => {
    const keychain = [{ path: AUTH, key: "storage", equals: "keychain" }];
    await setUp(machine, { ...copied, keychain }, { storage: "keychain", token: "pointer" });

    expect(await authOf(kandev)).toMatchObject({ source: "none", reason: expect.stringContaining("keychain") });
    expect((await seenBy(kandev)).login).toBeUndefined();
    expect((await kandev.with(withKey).error("probe", "fake")).hint).toContain("--auth");
  });

  test("`login --token` keeps a token for all the agent's homes, outside the cache", async ({ machine, kandev }) => {
    await setUp(machine, singleUse);
    const { exitCode, stdout, stderr } = await kandev.with({ input: " made-up-token\r\n" })("login", "fake", "--token");
    expect({ exitCode, shown: `${stdout}${stderr}`.includes("made-up-token") }).toEqual({ exitCode: 0, shown: false });
    rmSync(join(machine.dir, "cache"), { recursive: true, force: true });

    expect(await seenBy(kandev.with(withKey), "--home", "new")).toEqual({ token: "made-up-token" });
    const holders = snapshot(machine.dir).filter(({ content }) => content.includes("made-up-token"));
    expect(holders.map(({ mode }) => mode & 0o777)).toEqual([0o600]);
    expect((await kandev.with({ input: "\n" })("login", "fake", "--token")).exitCode).toBe(2);
  });
});

describe("[G11] [F18] who pays", () => {
  test("a login beats an inherited key, and `--auth` or `--env` chooses otherwise", async ({ machine }) => {
    await setUp(machine, copied, { token: "subscription" });
    const kandev = machine.kandev.with(withKey);

    expect(await seenBy(kandev)).toEqual({ login: { token: "subscription" } });
    expect(await authOf(kandev)).toMatchObject({ source: "file", reason: expect.stringContaining("FAKE_API_KEY") });
    expect(await seenBy(kandev, "--auth", "env")).toEqual({ key: "made-up-key" });
    expect(await seenBy(kandev, "--env", "FAKE_API_KEY")).toMatchObject({ key: "made-up-key" });
    expect(await seenBy(kandev, "--auth", "file")).toEqual({ login: { token: "subscription" } });
  });

  test("with no login an inherited key is used, unless it is empty", async ({ machine, kandev }) => {
    await setUp(machine, copied);

    expect(await seenBy(kandev.with(withKey))).toEqual({ key: "made-up-key" });
    expect((await authOf(kandev.with(withKey))).source).toBe("env");
    expect((await authOf(kandev.with({ env: { FAKE_API_KEY: "" } }))).source).toBe("none");
    expect((await kandev.error("probe", "fake", "--auth", "env")).code).toBe("AUTH_REQUIRED");
  });

  test("an inherited key and a login that cannot be copied stop the launch until one is chosen", async ({
    machine,
  }) => {
    await setUp(machine, singleUse, { refresh: "works-once" });
    const kandev = machine.kandev.with(withKey);

    expect(await kandev.error("probe", "fake")).toMatchObject({
      code: "AUTH_REQUIRED",
      hint: expect.stringContaining("--auth env"),
    });
    expect(machine.journal()).toEqual([]);
    expect(await seenBy(kandev, "--env", "FAKE_API_KEY")).toEqual({ key: "made-up-key" });
    expect((await kandev("login", "fake")).exitCode).toBe(0);
    expect(await seenBy(kandev)).toEqual({ login: { token: "the-homes-own" } });
  });

  test("[F25] a key does not silently take over when the agent has blanked its copy", async ({ machine }) => {
    await setUp(machine, copied, { token: "subscription" });
    const kandev = machine.kandev.with(withKey);
    await kandev.act("fake", "write", { path: `~/${AUTH}`, text: '{"token":""}' });

    expect(await kandev.error("probe", "fake")).toMatchObject({
      code: "AUTH_REQUIRED",
      hint: expect.stringContaining("--auth env"),
    });
  });

  test("what a key needs applies only while it is in use", async ({ machine }) => {
    const key = { env: "FAKE_API_KEY", with: { settings: { ".fake/settings.json": { method: "key" } } } };
    await machine.addNativeAgent({
      descriptor: {
        credentials: { ...copied, keys: [key] },
        settings: [{ path: ".fake/settings.json", follow: ["method"] }],
      },
    });
    put(join(machine.home, AUTH), { token: "subscription" });
    put(join(machine.home, ".fake/settings.json"), { method: "oauth" });
    const method = async (...flags: string[]) =>
      JSON.parse(
        (await machine.kandev.with(withKey).act(["fake", ...flags], "read", { path: "~/.fake/settings.json" })).text,
      ).method;

    expect([await method("--auth", "env"), await method()]).toEqual(["key", "oauth"]);
  });

  test("a key competes only with the login of its own provider", async ({ machine, kandev }) => {
    const credentials = {
      keys: [
        { env: "FAKE_API_KEY", entry: "a" },
        { env: "FAKE_TOKEN", entry: "b" },
      ],
      files: [{ path: AUTH, perProvider: true }],
    };
    await setUp(machine, credentials, { b: { key: "stored" } });

    const both = kandev.with({ env: { FAKE_API_KEY: "for-a", FAKE_TOKEN: "for-b" } });
    expect(await seenBy(both)).toEqual({ key: "for-a", login: { b: { key: "stored" } } });
  });
});

test("a dry run copies nothing and makes no home", async ({ machine, kandev }) => {
  await setUp(machine, copied, { token: "made-up-login" });

  const plan = await kandev.json("run", "fake", "--dry-run");
  expect(existsSync(plan.home.path)).toBe(false);
  expect(machine.journal()).toEqual([]);
});

test("[G11] an agent that would fall back to its vendor's model stops when the user's only login cannot be copied", async ({
  machine,
  kandev,
}) => {
  const files = [{ path: AUTH, perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] }];
  const settings = [{ path: ".fake/settings.json", follow: ["model"] }];
  await machine.addNativeAgent({ descriptor: { credentials: { files, providerSetting: "model" }, settings } });
  expect(await kandev.json("probe", "fake")).toMatchObject({ status: "ok" });

  const oauth = { type: "oauth", refresh: "made-up" };
  put(join(machine.home, AUTH), { paid: oauth });
  expect(await kandev.error("probe", "fake")).toMatchObject({
    code: "AUTH_REQUIRED",
    message: expect.stringContaining("another provider than paid"),
  });
  expect(await kandev.json("probe", "fake", "--auth", "file")).toMatchObject({ status: "ok" });

  put(join(machine.home, AUTH), { paid: oauth, other: { type: "api", key: "made-up" } });
  expect(await kandev("probe", "fake")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("may use another provider"),
  });

  put(join(machine.home, ".fake/settings.json"), { model: "other/large" });
  expect(await kandev("probe", "fake")).toMatchObject({ exitCode: 0, stderr: "" });
});
