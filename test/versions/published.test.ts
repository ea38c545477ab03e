import { expect, test } from "../support/fixture.js";
import { daysAgo } from "../support/registry.js";
import { release, withVersions } from "./support.js";

test("[F8] [F10] versions lists stable releases with their deprecation and age", async ({
  machine,
  kandev,
  registry,
}) => {
  await withVersions(machine, "1.9.0", "1.10.0", "3.0.0-rc.1");
  await release(machine, "2.0.0", { time: daysAgo(1) });
  await release(machine, "9.0.0", { tag: "next" });
  registry.deprecate("fake-acp", "1.0.0", "Renamed to\n\u001b[2Jbetter-acp");
  machine.env.NPM_CONFIG_MIN_RELEASE_AGE = "7";
  const library = await machine.open();

  const list = await library.versions("FAKE");
  expect(list).toMatchObject({ version: "1.0.0", latest: "2.0.0", previous: null });
  expect(list.versions.map(({ version }) => version)).toEqual(["9.0.0", "2.0.0", "1.10.0", "1.9.0", "1.0.0"]);
  const { stdout } = await kandev("versions", "fake");
  expect(stdout).toMatch(/2\.0\.0 .* latest, too young until \d{4}-/);
  expect(stdout).toMatch(/1\.0\.0 .* in force, shipped, deprecated: Renamed to \[2Jbetter-acp/);
  expect(await library.outdated()).toMatchObject([{ status: "outdated", latest: "2.0.0", newestAllowed: "1.10.0" }]);
  expect(await library.pin("fake", "1.0.0", { dryRun: true })).toMatchObject({
    deprecated: expect.stringContaining("better-acp"),
  });
});

test("[F8] outdated goes on past a failure, and does not call it current", async ({ machine, kandev, registry }) => {
  for (const id of ["broken", "fresh", "frozen"]) await machine.addAgent({ id });
  const library = await withVersions(machine, "2.0.0");
  registry.fault("/broken-acp", { status: 500 });
  registry.deprecate("frozen-acp", "1.0.0", "Use thawed-acp");

  const { exitCode, stdout } = await kandev("outdated");
  expect(exitCode).toBe(1);
  expect(stdout.trim().split("\n").slice(1)).toEqual([
    expect.stringMatching(/^broken +1\.0\.0 +unknown +REGISTRY_UNREACHABLE/),
    expect.stringMatching(/^fake +1\.0\.0 +2\.0\.0 +kandev agent pin fake 2\.0\.0$/),
    expect.stringMatching(/^frozen .* deprecated: Use thawed-acp$/),
  ]);
  expect(await library.outdated({ agents: ["fresh"] })).toEqual([]);
  expect(await library.outdated({ agents: ["fresh"], all: true })).toMatchObject([{ status: "current" }]);
  expect(await library.outdated({ agents: ["fresh"], offline: true })).toMatchObject([
    { status: "unknown", error: { code: "OFFLINE" } },
  ]);
});
