import { runMuse } from "./cli.js";

runMuse();
