import { podmanEngine } from "../../engines/this-machine.js";
import { confinement } from "./confinement.js";
import { conformance } from "./conformance.js";
import { containers } from "./containers.js";

conformance(podmanEngine());
confinement(podmanEngine());
containers(podmanEngine());
