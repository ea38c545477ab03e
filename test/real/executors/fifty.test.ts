import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { dockerEngine, localEngine, sandboxEngine } from "../../engines/this-machine.js";
import { AcpClient } from "../../support/acp-client.js";
import { createRig, processesWith } from "./rig.js";

const descriptors = () => readdirSync("/proc/self/fd").length;

test.for([localEngine(), sandboxEngine(), dockerEngine()])(
  "[G14] fifty agents run at once through the library on $title, and leave no descriptor or process",
  async (engine) => {
    await using rig = await createRig(engine);
    await rig.machine.addNativeAgent();
    const library = await rig.machine.open();
    const { mark, cwd } = await rig.place();
    const [name, value] = mark.split("=") as [string, string];
    const launch = (home: string) =>
      library.launch("fake", { cwd, home, env: { [name]: value }, executor: engine.executor, ...engine.settings });
    // The first launch opens what Node then keeps, such as its signal pipe.
    await (await launch("first")).stop();
    const before = descriptors();

    const homes = Array.from({ length: 50 }, (_, index) => `home-${index % 10}`);
    const agents = await Promise.all(homes.map(launch));
    const answers = await Promise.all(
      agents.map((agent, text) => new AcpClient(agent).act("echo", { text: `${text}` })),
    );
    expect(answers).toEqual(homes.map((_, index) => ({ text: `${index}` })));
    expect(processesWith("environ", mark)).toHaveLength(50);
    await Promise.all(agents.map((agent) => agent.stop()));

    expect(processesWith("environ", mark)).toEqual([]);
    await expect.poll(descriptors, { timeout: 10_000 }).toBeLessThanOrEqual(before);
  },
);
