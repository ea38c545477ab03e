import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Engine } from "../../engines/engine.js";
import { listenIn } from "../../support/listen-in.js";
import { shellRequest, startMockModel } from "../../support/mock-model.js";
import { shareStore, withRealRegistry } from "../../support/real-agent-machine.js";
import { mockKey, useMockModel } from "../../support/real-agents.js";
import { createRig } from "./rig.js";

const AGENT = "gemini";

export function realTurn(engine: Engine) {
  test(`a real adapter runs a tool and finishes a turn on ${engine.title}`, async () => {
    await using rig = await createRig(engine);
    const { machine } = rig;
    // Only the install, which runs nothing of the agent's, sees this machine's npm settings and network.
    shareStore(machine);
    await withRealRegistry(machine).json("install", AGENT);

    await using model = await startMockModel(await listenIn(engine.network));
    const kandev = rig.behind(engine.network.enter).with({ env: useMockModel(AGENT, model.url, machine.home) });
    const { folder, flags } = await rig.place();
    const prompt = `codeword-apple ${shellRequest("echo done > made-by-tool")}`;
    const turn = await kandev.json("prompt", AGENT, prompt, "--approve", "--offline", ...flags);

    expect(turn).toMatchObject({ stopReason: "end_turn", text: expect.stringContaining("Heard: codeword-apple") });
    expect(readFileSync(join(folder, "made-by-tool"), "utf8")).toBe("done\n");
    expect(model.requests.map(({ key }) => key)).toContain(mockKey);
  });
}
