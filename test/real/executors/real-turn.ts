import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Engine } from "../../engines/engine.js";
import { shellRequest, startMockModel } from "../../support/mock-model.js";
import { shareStore, withRealRegistry } from "../../support/real-agent-machine.js";
import { mockKey, useMockModel } from "../../support/real-agents.js";
import { createRig } from "./rig.js";

const AGENT = "gemini";

/** A socket stays in the network where it was made, so this process can serve on one that was made in the engine's. */
export async function listenIn({ enter: [command, ...args], address }: Engine["network"]) {
  const script = `const socket = require("node:net").createServer().listen(0, process.argv[1], () => {
    process.send("ready", socket, () => process.exit());
  });`;
  const child = spawn(command!, [...args, process.execPath, "-e", script, address], { stdio: [0, 1, 2, "ipc"] });
  return (await once(child, "message"))[1] as Server;
}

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
