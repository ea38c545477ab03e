import { builtInAgents } from "../../agents/catalog.js";
import { relocates } from "../../runtime/home/environment.js";

/** We do not know a stranger's own variables, so any that looks as if it names a place is refused. */
const NAMES_A_PLACE = /(^|_)(HOME\w*|DIRS?|DIRECTORY|FOLDER|ROOT|PREFIX|CONFIG|FILE|TE?MP)$|(PATH|DIR|HOME)$/;
const IS_A_PATH = /^\s*([/\\~$%]|[a-z]:[/\\]|file:)|(^|[/\\])\.\.([/\\]|$)/i;
/** These load code, or choose where it comes from and who sees the traffic. */
const STEERS_THE_SYSTEM =
  /^(LD|DYLD|XDG|GIT|SSH|SSL|KANDEV|NPM_CONFIG|UV|PIP|BASH)_|^NODE_(?!ENV$|NO_WARNINGS$)|^(ENV|SHELL|COMSPEC|PATHEXT)$|_(PROXY|CA_BUNDLE)$/;

/** Whether a registry entry may set the variable. Windows ignores the case of names. */
export function isSafeVariable(name: string, value: string): boolean {
  const upper = name.trim().toUpperCase();
  const moves = NAMES_A_PLACE.test(upper) || builtInAgents.some((agent) => relocates(agent, upper));
  return /^[A-Z]\w*$/.test(upper) && !moves && !STEERS_THE_SYSTEM.test(upper) && !IS_A_PATH.test(value);
}
