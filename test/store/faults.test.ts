import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { findTree } from "../../runtime/store/find.js";
import { partialFolder, storeFolder } from "../../runtime/store/layout.js";
import { download } from "../../runtime/store/network/download.js";
import { verifyTree } from "../../runtime/store/verify.js";
import type { Fault } from "../support/registry-faults.js";
import { describe, expect, failureOf, run, spec, test } from "./support/store.js";

const files = { "a.bin": randomBytes(1_500_000), "b.bin": randomBytes(1_500_000) };

const faults: [string, Fault, string][] = [
  ["401", { status: 401 }, "REGISTRY_UNAUTHORIZED"],
  ["404", { status: 404 }, "VERSION_NOT_FOUND"],
  ["429", { status: 429 }, "REGISTRY_RATE_LIMITED"],
  ["500", { status: 500 }, "REGISTRY_UNREACHABLE"],
  ["no answer", { silent: true }, "REGISTRY_UNREACHABLE"],
  ["a stall", { stall: true }, "REGISTRY_UNREACHABLE"],
  ["a cut", { cut: true }, "REGISTRY_UNREACHABLE"],
];

describe.for(["/tool", "/tool/-/tool-1.0.0.tgz"])("[G4] on %s", (path) => {
  test.for(faults)("%s has its own error, which names the registry", async ([, fault, code], { store, registry }) => {
    store.publishTool();
    registry.fault(path, fault);
    if (fault.stall || fault.silent) store.env.NPM_CONFIG_FETCH_TIMEOUT = "200";

    expect(await store.failure()).toMatchObject({ code, message: expect.stringContaining(registry.url) });
    expect(readdirSync(storeFolder(store.context()))).toEqual([]);
  });
});

test.for([true, 30, 2_000_000] as const)(
  "bytes altered at %s are refused and not kept",
  async (alter, { store, registry }) => {
    const { path } = store.publishTool({}, { files });
    registry.fault(path, { alter, times: 1 });

    expect(await store.failure()).toMatchObject({ code: "INTEGRITY_MISMATCH" });
    expect(readdirSync(partialFolder(store.context()))).toEqual([]);
    expect(run(await store.ensure())).toBe("1.0.0");
  },
);

test("a fault that passes is retried, and a half-unpacked package leaves no trace", async ({ store, registry }) => {
  const { path } = store.publishTool({}, { files });
  delete store.env.NPM_CONFIG_FETCH_RETRIES;
  registry.fault("/tool", { status: 429, times: 1 });
  registry.fault(path, { cut: true, times: 1 });
  registry.fault(path, { status: 503, times: 1 });

  expect(await verifyTree(await store.ensure(), store.context())).toEqual([]);
});

test("a registry that asks for a long wait is not waited for", async ({ store, registry }) => {
  delete store.env.NPM_CONFIG_FETCH_RETRIES;
  registry.fault("/tool", { status: 429, headers: { "retry-after": "120" } });

  expect(await store.failure()).toMatchObject({ code: "REGISTRY_RATE_LIMITED" });
  expect(registry.requests).toHaveLength(1);
});

test("[G4] a registry that is down, or is a sign-in page, is unreachable", async ({ store, registry }) => {
  registry.fault("/tool", { body: "<html>Sign in</html>" });
  expect(await store.failure()).toMatchObject({
    code: "REGISTRY_UNREACHABLE",
    message: expect.stringContaining("not package metadata"),
  });
  await registry.stop();
  expect(await store.failure()).toMatchObject({
    code: "REGISTRY_UNREACHABLE",
    message: expect.stringContaining("ECONNREFUSED"),
  });
});

test("[F12] a slow download that keeps coming outlasts the time limit", async ({ store, registry }) => {
  const { path } = store.publishTool({}, { files });
  store.env.NPM_CONFIG_FETCH_TIMEOUT = "3000";
  registry.fault(path, { bytesPerSecond: 800_000 });

  expect(run(await store.ensure())).toBe("1.0.0");
  expect(store.events.filter(({ type }) => type === "download").length).toBeGreaterThan(3);
});

test("[F12] an abort stops the install, and finished downloads are kept", async ({ store, registry }) => {
  const dep = registry.publish({ name: "dep", version: "1.0.0" });
  const { path } = store.publishTool({ dependencies: { dep: "1" } }, { files });
  registry.fault(path, { stall: true, times: 1 });
  const stop = new AbortController();
  const reason = new Error("Enough");

  const onProgress = (event: any) => event.done === 1 && registry.requested(path).then(() => stop.abort(reason));
  expect(await store.failure(spec(), { signal: stop.signal, onProgress })).toBe(reason);
  expect(findTree(spec(), store.context())).toBeUndefined();

  await store.ensure();
  expect(registry.downloads.filter((one) => one === dep.path)).toHaveLength(1);
});

test("offline, nothing is asked of the registry", async ({ store, registry }) => {
  store.publishTool();
  expect(await store.failure(spec(), { offline: true })).toMatchObject({ code: "OFFLINE" });
  expect(registry.requests).toEqual([]);
});

test("a plain download follows redirects, has a limit and carries no token", async ({ store, registry }) => {
  store.npmrc(`${registry.url.slice(5)}:_authToken=secret-token`);
  registry.fault("/start", { status: 302, headers: { location: registry.serve("/file", "content") } });
  const get = (path: string, limit?: number) =>
    download(registry.url + path, { what: "a script", limit }, store.context());

  expect(String(await get("start"))).toBe("content");
  expect(await failureOf(get("file", 3))).toMatchObject({ code: "LIMIT_EXCEEDED" });
  expect(await failureOf(get("none?key=secret"))).toMatchObject({
    code: "DOWNLOAD_FAILED",
    message: expect.not.stringContaining("secret"),
  });
  expect(registry.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});
