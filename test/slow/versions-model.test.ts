import { appendFileSync, chmodSync, rmSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { expect, put, test } from "../support/fixture.js";
import { fileIn, release } from "../versions/support.js";

const SHIPPED = "2.0.0";
const BROKEN = "5.0.0";
const VERSIONS = ["1.0.0", SHIPPED, "3.0.0", "4.0.0", BROKEN];

const damages = {
  delete: (tree: string) => rmSync(fileIn(tree, "lazy.cjs"), { force: true }),
  alter: (tree: string) => appendFileSync(fileIn(tree, "lazy.cjs"), "("),
  truncate: (tree: string) => truncateSync(fileIn(tree, "agent.cjs"), 10),
  chmod: (tree: string) => chmodSync(fileIn(tree, "agent.cjs"), 0o644),
  add: (tree: string) => put(fileIn(tree, "added.js"), "x"),
};

const steps = fc.oneof(
  { weight: 4, arbitrary: fc.record({ verb: fc.constant("pin"), version: fc.constantFrom(...VERSIONS) }) },
  {
    weight: 3,
    arbitrary: fc.record({
      verb: fc.constant("damage"),
      previous: fc.boolean(),
      how: fc.constantFrom(...Object.values(damages)),
    }),
  },
  {
    weight: 7,
    arbitrary: fc.record({ verb: fc.constantFrom("rollback", "rollback", "unpin", "repair", "prune", "launch") }),
  },
);

test.for([1, 2, 3])(
  "[G2] [G3] [G7] random pins, rollbacks, damage, repairs and prunes agree with a model (seed %i)",
  async (seed, { machine, kandev, registry }) => {
    const requires = ["lazy.cjs"];
    await machine.addAgent({ settings: { requires }, package: { version: SHIPPED } });
    for (const version of VERSIONS)
      await release(machine, version, { settings: version === BROKEN ? { fail: "session/new" } : { requires } });
    const library = await machine.open();
    await kandev.json("install", "fake");

    const model = { version: SHIPPED, pinnedBy: "default", previous: null as string | null };
    /** By version, with whether a launch notices the damage. */
    const damaged = new Map<string, boolean>();
    const trail: string[] = [];
    const switchTo = async (version: string, pinnedBy: string, ...args: string[]) => {
      const same = damaged.has(version) ? "repair" : "up_to_date";
      const operation = version === model.version ? same : version > model.version ? "update" : "rollback";
      const left = model.version;
      Object.assign(model, { version, pinnedBy, previous: version === left ? model.previous : left });
      expect(await kandev.json(...args), trail.join()).toMatchObject({ ...model, operation });
      damaged.delete(version);
      return left;
    };

    for (const step of fc.sample(steps, { seed, numRuns: 30, unbiased: true })) {
      trail.push(
        Object.values(step)
          .map((value) => (typeof value === "function" ? value.name : value))
          .join(" "),
      );
      registry.requests.length = 0;
      let left: string | undefined;
      if (step.verb === "pin" && step.version === BROKEN) {
        expect(await kandev.error("pin", "fake", BROKEN)).toMatchObject({ code: "PROBE_FAILED" });
      } else if (step.verb === "pin") {
        left = await switchTo(step.version, "operator", "pin", "fake", step.version);
      } else if (step.verb === "unpin") {
        left = await switchTo(SHIPPED, "default", "unpin", "fake");
      } else if (step.verb === "rollback" && model.previous) {
        left = await switchTo(model.previous, "operator", "rollback", "fake");
      } else if (step.verb === "rollback") {
        expect(await kandev.error("rollback", "fake")).toMatchObject({ code: "NO_PREVIOUS_VERSION" });
      } else if (step.verb === "damage") {
        const version = (step.previous && model.previous) || model.version;
        step.how((await library.show(`fake@${version}`)).adapter!.path!);
        damaged.set(version, step.how !== damages.add || damaged.get(version) === true);
      } else if (step.verb === "launch") {
        expect(await kandev.json("probe", "fake"), trail.join()).toMatchObject({
          status: "ok",
          version: model.version,
        });
        if (damaged.get(model.version)) damaged.delete(model.version);
      } else {
        await kandev.json(step.verb);
        if (step.verb === "repair") damaged.clear();
      }

      const why = trail.join();
      if (!["pin", "unpin"].includes(step.verb)) expect(registry.requests, why).toEqual([]);
      expect((await library.show("fake")).adapter, why).toMatchObject({
        version: model.version,
        pinnedBy: model.pinnedBy,
      });
      const { trees } = await library.verify("fake");
      const kept = [model.version, model.previous ?? []].flat().sort();
      const installed = trees.map(({ version }) => version).sort();
      expect(step.verb === "prune" ? installed : installed.filter((version) => version !== BROKEN), why).toEqual(kept);
      const found = trees.filter(({ damage }) => damage.length > 0).map(({ version }) => version);
      // The version that is left may be started for the comparison, which heals it as any launch does.
      for (const version of damaged.keys()) {
        if (!kept.includes(version) || (version === left && damaged.get(version) && !found.includes(version)))
          damaged.delete(version);
      }
      expect(found.sort(), why).toEqual([...damaged.keys()].sort());
    }
  },
);
