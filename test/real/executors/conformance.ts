import { expect, test } from "vitest";
import type { Engine } from "../../engines/engine.js";

/** What every executor must do. */
export function conformance(engine: Engine) {
  test(`${engine.title} has an engine that runs Node`, async () => {
    const { execa } = await import("execa");
    const [command, ...args] = engine.bare(["-p", "6 * 7"], "/usr/share");
    expect((await execa(command!, args, { env: engine.env, ...engine.user })).stdout).toBe("42");
  });
}
