import { runMuse } from "../muse/cli.js";
import { withoutPlugins } from "./commands.js";

void runMuse(withoutPlugins);
