import { userDockerEngine } from "../../engines/this-machine.js";
import { confinement } from "./confinement.js";

confinement(userDockerEngine());
