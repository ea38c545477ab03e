import type { Context } from "../../base/context.js";
import { within } from "../../base/wait.js";
import { programName } from "../launch/command.js";
import { exitedEarly } from "../launch/failure.js";
import type { LaunchRequest } from "../launch/resolve.js";
import { supervise } from "../launch.js";
import type { Tree } from "../store/tree.js";

const ANSWER_MS = 10_000;
/** From here on, a code comes from a loader or a signal. A program that does not know `--version` gives a lower one. */
const COULD_NOT_RUN = 126;

/** An adapter can pass the handshake and fail at the first prompt, when it first starts a binary that cannot load. */
export async function checkPrograms(request: LaunchRequest, tree: Tree, context: Context): Promise<void> {
  const { descriptor, options } = request;
  const launched = programName(descriptor, tree, "acp");
  for (const [program, { kind }] of Object.entries(tree.programs)) {
    if (kind !== "native" || program === launched) continue;
    const supervisor = await supervise(
      { descriptor, entry: { program }, purpose: "trial", options: { ...options, args: ["--version"] } },
      context,
    );
    supervisor.relay.stdout.resume();
    const exit = await within(ANSWER_MS, supervisor.exited);
    supervisor.stop();
    await supervisor.exited;
    context.signal?.throwIfAborted();
    if (!exit || exit.code === 0) continue;
    const error = exitedEarly(descriptor, `${program} --version`, exit, supervisor.diagnostics.tail);
    if (error.code === "INCOMPATIBLE_SYSTEM" || exit.code >= COULD_NOT_RUN) throw error;
  }
}
