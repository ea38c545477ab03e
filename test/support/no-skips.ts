import type { Reporter, TestModule } from "vitest/node";

/** A suite that needs a real agent or engine must fail without it, so a test that skips itself fails the run. */
export const noSkips: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (!process.env.CI || skipped.length === 0) return;
    for (const { fullName } of skipped) console.error(`Skipped, which CI does not allow: ${fullName}`);
    process.exitCode = 1;
  },
};
