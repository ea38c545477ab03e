import { expect, put, test } from "../support/fixture.js";

test.for([
  [120, ["list"], "kandev agent install muse-acp --native"],
  [80, ["list"], "  install muse-acp --native"],
  [60, ["list"], "kandev agent show <agent>"],
  [80, ["doctor", "--offline"], "`kandev agent list`"],
  [80, ["addon", "list"], "mirage"],
] as const)("at %i columns no row of %j wraps", async ([columns, args, kept], { machine, kandev }) => {
  const preload = put(`${machine.root}/columns.cjs`, `process.stdout.columns = ${columns};`);
  const { stdout } = await kandev.with({ env: { NODE_OPTIONS: `--require "${preload}"` } })(...args);

  expect(stdout).toContain(kept);
  // A path is never broken, however long it is.
  expect(stdout.split("\n").filter((line) => line.length > columns && !line.includes(machine.root))).toEqual([]);
});
