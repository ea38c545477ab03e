import { runMuse } from "../muse/cli.js";
import { plugins, withoutPlugins } from "./commands.js";

void runMuse({ ...withoutPlugins, plugins });
