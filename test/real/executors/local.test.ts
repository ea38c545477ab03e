import { localEngine } from "../../engines/this-machine.js";
import { conformance } from "./conformance.js";

conformance(localEngine());
