import { sandboxEngine } from "../../engines/this-machine.js";
import { confinement } from "./confinement.js";
import { conformance } from "./conformance.js";
import { sandboxView } from "./sandbox-view.js";

conformance(sandboxEngine());
confinement(sandboxEngine());
sandboxView(sandboxEngine());
