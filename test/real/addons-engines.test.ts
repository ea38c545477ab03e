import { join } from "node:path";
import { expect, test } from "vitest";
import { publishLibrary } from "../addons/support.js";
import { podmanEngine, rootlessPodmanEngine, userDockerEngine, userSandboxEngine } from "../engines/this-machine.js";
import { put } from "../support/program.js";
import { createRig } from "./executors/rig.js";

const engines = [userSandboxEngine(), userDockerEngine(), podmanEngine(), rootlessPodmanEngine()];

test.each(engines)(
  "[G12] [G13] on $title an add-on's paths hold, and its tree and record are out of reach",
  async (engine) => {
    await using rig = await createRig(engine);
    const { machine, kandev, flags } = rig;
    await machine.addAgent();
    put(join(machine.dir, "config/addons/extra.json"), {
      ...{ id: "extra", agents: ["fake"], packages: publishLibrary(machine) },
      steps: [
        { link: "lib", package: "extra-lib" },
        { run: ["extra-setup"], package: "extra-lib", writes: ["paths.json"] },
      ],
    });
    await kandev.json("addon", "add", "fake", "extra", ...flags);

    const agent = kandev.run("fake", ...flags);
    const paths = JSON.parse((await agent.act("read", { path: "~/paths.json" })).text);
    for (const folder of ["/root/lib", `${paths.home}/lib`, paths.code]) {
      expect((await agent.act("read", { path: `${folder}/index.js` })).text).toContain("1.0.0");
      await expect(agent.act("write", { path: `${folder}/index.js`, text: "" })).rejects.toThrow("EROFS");
    }
    await expect(agent.act("read", { path: `${paths.home}/../.default.addons/addons.json` })).rejects.toThrow("ENOENT");
    await agent.close();
    expect((await kandev.act("fake", "read", { path: "~/lib/index.js" })).text).toContain("1.0.0");
  },
);
