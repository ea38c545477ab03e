// Writes the schemas and the reference pages. With --check it writes nothing, and fails if any is out of date.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { execaSync } from "execa";
import { ifPresent, writeAtomically } from "../base/files.js";
import { shippedFile } from "../base/package-root.js";
import { agentsPage } from "./generate/agents.js";
import { commandsPage } from "./generate/commands.js";
import { descriptorsPage } from "./generate/descriptors.js";
import { errorsPage } from "./generate/errors.js";
import { schemaFiles } from "./generate/schemas.js";

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const read = (path: string): string | undefined => ifPresent(() => readFileSync(shippedFile(path), "utf8"));

const pages = {
  "docs/agents.md": agentsPage(),
  "docs/commands.md": commandsPage(),
  "docs/descriptors.md": descriptorsPage(read("docs/descriptors.md") ?? ""),
  "docs/errors.md": errorsPage(),
};
const files = schemaFiles();
// As the formatter leaves them, or the lint and this check could not both pass.
for (const [path, input] of Object.entries(pages)) {
  const options = { input, cwd: shippedFile(), preferLocal: true, stripFinalNewline: false };
  files[path] = execaSync("biome", ["format", `--stdin-file-path=${path}`], options).stdout;
}
const outputs = ifPresent(() => readdirSync(shippedFile("specs/schemas/output"))) ?? [];
const paths = new Set([...Object.keys(files), ...outputs.map((name) => `specs/schemas/output/${name}`)]);

for (const path of [...paths].filter((path) => read(path) !== files[path])) {
  const text = files[path];
  if (check) process.exitCode = 1;
  else if (text === undefined) rmSync(shippedFile(path));
  else writeAtomically(shippedFile(path), text);
  console.error(check ? `${path} is out of date; run \`npm run generate\`` : `Updated ${path}`);
}
