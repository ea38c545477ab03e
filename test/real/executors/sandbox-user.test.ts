import { userSandboxEngine } from "../../engines/this-machine.js";
import { confinement } from "./confinement.js";
import { launching } from "./conformance.js";
import { sandboxView } from "./sandbox-view.js";

launching(userSandboxEngine());
confinement(userSandboxEngine());
sandboxView(userSandboxEngine());
