import { rootlessPodmanEngine } from "../../engines/this-machine.js";
import { confinement } from "./confinement.js";
import { launching } from "./conformance.js";
import { containers } from "./containers.js";

const engine = rootlessPodmanEngine();

launching(engine);
confinement(engine);
// Without a session manager, no cgroup controller is delegated to the user.
containers(engine, { enforcesLimits: false });
