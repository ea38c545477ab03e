import { join } from "node:path";
import { builtInAddons } from "../../agents/addons.js";
import { builtInNamed } from "../../agents/lookup.js";
import { addonSchema } from "../../agents/schema/addon.js";
import { addonSpec, versionsIn } from "../../runtime/addon-spec.js";
import { readShippedLock } from "../../runtime/store/lock/files.js";
import { expect, put, test } from "../support/fixture.js";
import { setUp } from "./support.js";

test.each(builtInAddons)("[G1] $id fits the schema, is for known agents and is pinned", (addon) => {
  expect(addonSchema.parse(addon)).toEqual(addon);
  for (const agent of addon.agents) expect(builtInNamed(agent)?.id).toBe(agent);
  const spec = addonSpec(addon)!;
  for (const version of Object.values(versionsIn(spec))) expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  // The tether could not be resolved for this release, and is locked by whoever first adds it.
  if (addon.id !== "pi-muse-tether") expect(readShippedLock(spec)).toBeDefined();
});

test("a faulty add-on is refused with the field that is wrong", async ({ machine }) => {
  const { add, describe } = await setUp(machine);
  const faults: [object, string][] = [
    ...["../x", "/x", "~/x", "a/../../x", "a//b", "./a", "a\\b", ".addons/x"].map((write): [object, string] => [
      { steps: [{ write, text: "" }] },
      "`steps.0.write`",
    ]),
    [{ steps: [{ copy: "x" }] }, "`steps.0`: Expected `write`"],
    [{ steps: [{ link: "x" }] }, "Expected one of `packages`"],
    [{ packages: [{ package: "unpinned" }] }, "exact version of unpinned"],
    [{ packages: [{ package: "x", version: "^1.0.0" }] }, "`packages.0.version`"],
    [{ env: { XDG_CONFIG_HOME: "/x" } }, "out of its home"],
    [{ borrows: [{ agent: "pi" }] }, "which has none"],
    [{ setps: [] }, "setps"],
  ];
  for (const [fields, said] of faults) {
    describe(fields);
    await expect(add()).rejects.toMatchObject({ code: "INVALID_CONFIG", message: expect.stringContaining(said) });
  }
});

test("a wrong name, agent or kind of home is refused", async ({ machine }) => {
  const { library, add } = await setUp(machine);
  const unknown = { code: "UNKNOWN_ADDON", hint: "Did you mean `mirage`?" };
  await expect(library.addAddon("opencode", "mirrage")).rejects.toMatchObject(unknown);
  await expect(library.removeAddon("opencode", "mirrage")).rejects.toMatchObject(unknown);
  await expect(library.addAddon("fake", " Mirage")).rejects.toMatchObject({
    message: "The add-on mirage is for opencode-acp, not for fake",
  });
  for (const home of ["host", "temporary"]) await expect(add({ home })).rejects.toMatchObject({ code: "USAGE" });
});

test("`addon list` shows every add-on with its homes, and warns of a file that it cannot use", async ({
  machine,
  kandev,
}) => {
  const { add, library } = await setUp(machine, { description: "Mine" });
  put(join(machine.dir, "config/addons/clash.json"), { id: "mirage", agents: ["fake"] });
  await add({ home: "Task 1" });
  await library.addAddon("fake", { id: "inline", agents: ["fake"] }, { home: "other" });
  const { stdout, stderr } = await kandev("addon", "list");
  expect(stdout).toMatch(/^mirage +opencode-acp +\d/m);
  expect(stdout).toMatch(/^extra +fake +fake\/Task 1 +Mine$/m);
  expect(stderr).toContain("`mirage` is taken");
  expect(await kandev.json("addon", "list", "fake", "--home", "Task 1")).toEqual([
    {
      id: "extra",
      description: "Mine",
      source: "user",
      agents: ["fake"],
      packages: {},
      homes: [{ agent: "fake", home: "Task 1", packages: {} }],
    },
  ]);
});
