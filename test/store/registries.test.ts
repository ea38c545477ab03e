import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { inspect } from "node:util";
import { readNpmSettings } from "../../runtime/store/network/npm-settings.js";
import { fetchPublished, requirePublished } from "../../runtime/store/registry/published.js";
import { repairTree } from "../../runtime/store/repair.js";
import { daysAgo, startRegistry } from "../support/registry.js";
import { loopbackCertificate } from "../support/registry-certificate.js";
import { startProxy } from "./support/proxy.js";
import { describe, expect, failureOf, put, run, spec, test, variants, versionIn } from "./support/store.js";

describe("[G4] [F35] credentials", () => {
  test("go to a scope's own registry and to no other", async ({ store, registry }) => {
    await using company = await startRegistry({ token: "secret-token" });
    company.publish({ name: "@company/dep", version: "1.0.0" });
    store.publishTool({ dependencies: { "@company/dep": "1" } });
    // As a Windows editor saves it.
    store.npmrc(`@company:registry = ${company.url.slice(0, -1)} \r\n${company.url.slice(5)}:_authToken=\${TOKEN}\r\n`);

    store.env.TOKEN = "wrong-token";
    const refused = await store.failure();
    expect(refused).toMatchObject({ code: "REGISTRY_UNAUTHORIZED", message: expect.stringContaining(company.url) });
    expect(inspect(refused, { depth: 9 })).not.toContain("wrong-token");

    store.env.TOKEN = "secret-token";
    expect(versionIn(await store.ensure(), "@company/dep")).toBe("1.0.0");
    expect(registry.requests.filter(({ path, headers }) => headers.authorization || path.includes("company"))).toEqual(
      [],
    );
  });

  test("do not follow a redirect to another server", async ({ store, registry }) => {
    await using storage = await startRegistry();
    const { path, bytes } = store.publishTool();
    registry.fault(path, { status: 307, headers: { location: storage.serve("/blob", bytes) } });
    store.npmrc(`${registry.url.slice(5)}:username=me\n${registry.url.slice(5)}:_password=${btoa("pass")}`);

    await store.ensure();

    expect(registry.requests[0]?.headers.authorization).toBe(`Basic ${btoa("me:pass")}`);
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("in the registry's address are sent and never shown", async ({ store, registry }) => {
    store.env.NPM_CONFIG_REGISTRY = registry.url.replace("//", "//me:hidden@");
    expect(inspect(await store.failure(), { depth: 9 })).not.toContain("hidden");
    expect(registry.requests[0]?.headers.authorization).toBe(`Basic ${btoa("me:hidden")}`);
  });
});

describe("[G4] [F29] a private authority and a proxy", () => {
  test("apply to metadata and tarballs", async ({ store, machine }) => {
    await using secure = await startRegistry({ tls: true });
    using proxy = await startProxy();
    for (const version of ["1.0.0", "2.0.0"]) store.publishTool({}, { version }, secure);
    store.npmrc(secure.npmrc);
    expect(await store.failure()).toMatchObject({
      code: "REGISTRY_UNREACHABLE",
      hint: expect.stringContaining("cafile"),
    });

    store.npmrc(
      `${secure.npmrc}cafile=${put(join(machine.home, "ca.pem"), secure.ca)}\nhttps-proxy=http://me:pass@${proxy.host}`,
    );
    await store.ensure();
    expect(proxy.seen.length).toBeGreaterThan(1);
    expect(proxy.seen[0]).toEqual({ port: new URL(secure.url).port, authorization: `Basic ${btoa("me:pass")}` });

    proxy.seen.length = 0;
    store.env.NO_PROXY = "example.com, 127.0.0.1";
    await store.ensure(spec({ version: "2.0.0" }));
    expect(proxy.seen).toEqual([]);
  });

  test("can ask for a client certificate", async ({ store, machine }) => {
    await using secure = await startRegistry({ tls: true, clientCertificate: true });
    store.publishTool({}, {}, secure);
    const { cert, key } = loopbackCertificate();
    const [certfile, keyfile] = [put(join(machine.home, "cert.pem"), cert), put(join(machine.home, "key.pem"), key)];
    const [trusting, host] = [`${secure.npmrc}cafile=${certfile}`, secure.url.slice(6)];
    store.npmrc(trusting);
    expect(await store.failure()).toMatchObject({ code: "REGISTRY_UNREACHABLE" });

    store.npmrc(`${trusting}\n${host}:certfile=${certfile}\n${host}:keyfile=${keyfile}`);
    expect(run(await store.ensure())).toBe("1.0.0");
  });

  test("can come from the environment that the caller gives", async ({ store, registry }) => {
    using proxy = await startProxy();
    store.publishTool();
    store.env.HTTP_PROXY = proxy.host;
    await store.ensure();
    expect(proxy.seen).toHaveLength(registry.requests.length);
  });
});

describe("[G4] [F13] the workspace", () => {
  test("has no say, even with the store inside it", async ({ store, registry, machine }) => {
    await using other = await startRegistry();
    for (const version of ["1.0.0", "2.0.0"]) registry.publish({ name: "dep", version });
    store.publishTool({ dependencies: { dep: "1" }, engines: { node: "1" } });
    const devEngines = { packageManager: { name: "pnpm", onFail: "error" } };
    put(join(machine.workspace, "package.json"), { workspaces: ["**"], overrides: { dep: "2" }, devEngines });
    put(join(machine.workspace, ".npmrc"), `${other.npmrc}engine-strict=true`);
    store.npmrc("");
    store.env.KANDEV_AGENT_DIR = join(machine.workspace, "state");

    expect(versionIn(await store.ensure(), "dep")).toBe("1.0.0");
    expect(other.requests).toEqual([]);
  });

  test("has none through what `npm run` exports, while the user's own variable has", async ({
    store,
    registry,
    machine,
  }) => {
    put(join(machine.workspace, "package.json"), { scripts: { show: "node -p 'JSON.stringify(process.env)'" } });
    put(
      join(machine.workspace, ".npmrc"),
      "registry=http://127.0.0.1:1\nstrict-ssl=false\nhttps-proxy=http://127.0.0.1:2\nbefore=2001-01-01",
    );
    store.npmrc("update-notifier=false");
    const exported = (more: object) =>
      JSON.parse(
        execFileSync("npm", ["run", "--silent", "show"], {
          cwd: machine.workspace,
          env: { ...store.env, ...more },
          encoding: "utf8",
        }),
      );
    const env = exported({});
    expect(env.npm_config_registry).toContain("127.0.0.1:1");

    const settings = await readNpmSettings(store.context({ env }));
    expect(settings).toMatchObject({ registry: registry.url, strictSSL: true, httpsProxy: null, before: null });
    const own = exported({ npm_config_registry: "http://127.0.0.1:3/" });
    expect((await readNpmSettings(store.context({ env: own }))).registry).toBe("http://127.0.0.1:3/");
  });
});

describe("[G4] [F10] release age", () => {
  test("says when a version becomes eligible, and offers the newest allowed one", async ({ store, registry }) => {
    const time = daysAgo(1);
    store.publishTool({}, { version: "0.9.0", time: daysAgo(30) });
    store.publishTool({}, { time });
    store.npmrc("min-release-age=7");
    const details = { eligibleAt: new Date(time.getTime() + 7 * 86_400_000).toISOString(), newestAllowed: "0.9.0" };

    expect(await store.failure()).toMatchObject({
      code: "VERSION_TOO_YOUNG",
      details,
      hint: expect.stringContaining("0.9.0"),
    });
    expect(await failureOf(requirePublished("tool", "1.0.0", store.context()))).toMatchObject({
      code: "VERSION_TOO_YOUNG",
      details,
    });
    expect(registry.downloads).toEqual([]);

    store.npmrc("min-release-age=7\nmin-release-age-exclude[]=to*");
    expect(run(await store.ensure())).toBe("1.0.0");
    store.npmrc("min-release-age=7");
    expect(run(await repairTree(spec(), store.context()))).toBe("1.0.0");
  });

  test("holds for a platform package alone", async ({ store }) => {
    store.publishTool(variants("linux-x64"));
    store.publishVariant("linux-x64", {}, { time: daysAgo(1) });
    store.npmrc("min-release-age=7\nmin-release-age-exclude=tool");
    expect(await store.failure()).toMatchObject({
      code: "VERSION_TOO_YOUNG",
      message: expect.stringContaining("tool-linux-x64@1.0.0"),
    });
  });

  test("makes a range resolve to what is old enough", async ({ store, registry }) => {
    registry.publish({ name: "dep", version: "1.0.0" });
    registry.publish({ name: "dep", version: "1.1.0", time: daysAgo(1) });
    store.publishTool({ dependencies: { dep: "^1" } });
    store.npmrc(`before=${daysAgo(5).toISOString()}`);
    expect(versionIn(await store.ensure(), "dep")).toBe("1.0.0");
  });

  test.for(["min-release-age=7d", "before=last week"])(
    "is not skipped when it is written as %s",
    async (line, { store }) => {
      store.publishTool();
      store.npmrc(line);
      expect(await store.failure()).toMatchObject({ code: "INVALID_CONFIG" });
    },
  );
});

describe("[G4] [F11] stale metadata", () => {
  test("gets one fresh look-up", async ({ store, registry }) => {
    store.publishTool({}, { version: "0.9.0" });
    const body = JSON.stringify(registry.packuments.get("tool"));
    store.publishTool();
    for (const ask of [() => store.ensure(), () => requirePublished("tool", "1.0.0", store.context())]) {
      registry.requests.length = 0;
      registry.fault("/tool", { body, times: 1 });
      await ask();
      expect(registry.requests.slice(0, 2).map(({ headers }) => headers["cache-control"])).toEqual([
        undefined,
        "no-cache",
      ]);
    }
  });

  test("is told from a version that was never published", async ({ store, registry }) => {
    store.publishTool({}, { version: "0.9.0" });
    expect(await store.failure()).toMatchObject({
      code: "VERSION_NOT_FOUND",
      message: expect.stringContaining("has no tool@1.0.0"),
    });
    expect(registry.requests).toHaveLength(2);
  });
});

test("published versions come highest first, with tags, deprecation and verdicts", async ({ store, registry }) => {
  store.publishTool({}, { version: "1.9.0", deprecated: "Use 1.10" });
  store.publishTool({}, { version: "1.10.0", time: daysAgo(1) });
  store.publishTool({}, { version: "2.0.0-beta.1" });
  Object.assign(registry.packuments.get("tool")!.time, { "1.9.0": "2020-01-01T00:00:00+00:00", "3.0.0": "2020-01-01" });
  store.npmrc("min-release-age=7");

  expect(await fetchPublished("tool", store.context())).toMatchObject({
    tags: { latest: "1.10.0" },
    versions: [
      { version: "2.0.0-beta.1", stable: false },
      { version: "1.10.0", stable: true, allowed: false },
      { version: "1.9.0", allowed: true, deprecated: "Use 1.10", time: "2020-01-01T00:00:00.000Z" },
    ],
  });
});
