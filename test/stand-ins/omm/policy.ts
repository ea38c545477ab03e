import { runMuse } from "../muse/cli.js";
import { withoutPlugins } from "./commands.js";

const config = () => console.log("plane=policy state=active execution.forbid_sandbox_bypass=true");

void runMuse({ ...withoutPlugins, config });
