import { importLibrary } from "../support/machine.js";
import { shakeHands } from "./measure.js";

// A host program that is already running, and launches an agent once.
const registry = await (await importLibrary()).openRegistry();
const started = performance.now();
const agent = await registry.launch(process.argv[2]!);
console.log(JSON.stringify(await shakeHands(agent, agent.cwd, started)));
await agent.stop();
