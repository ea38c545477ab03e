import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { setup as build } from "../support/build.js";
import type { Table } from "./measure.js";
import { peerVersions } from "./peers.js";
import { chart, fillPage, markdown, type Results } from "./report.js";

// npm run bench -- [--write] [section...]
const SECTIONS = ["launch", "install", "overhead", "relay", "store", "scale", "executors"];
const RESULTS = "docs/benchmark.json";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: "boolean" } } });
const sections = positionals.length > 0 ? positionals : SECTIONS;
const unknown = sections.find((name) => !SECTIONS.includes(name));
if (unknown) throw new Error(`No section is named ${unknown}. There are: ${SECTIONS.join(", ")}`);
process.env.KANDEV_TEST_NODE24 ??= execFileSync("test/engines/node24.sh", { encoding: "utf8" }).trim();
build();

for (const name of sections) {
  if (name === "executors" && !process.env.KANDEV_TEST_IMAGE) {
    // Only now, since idle engines would disturb the other sections.
    const again = [process.execPath, ...process.execArgv, process.argv[1]!, name, ...(values.write ? ["--write"] : [])];
    execFileSync("test/engines/with-engines.sh", again, { stdio: "inherit" });
    continue;
  }
  const tables: Record<string, Table> = await (await import(`./${name}.js`))[name]();
  for (const [title, table] of Object.entries(tables)) console.log(`\n## ${title}\n\n${markdown(table)}`);
  if (values.write) publish(tables);
}

function publish(tables: Record<string, Table>) {
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const results: Results = {
    machine: `Measured on ${new Date().toISOString().slice(0, 10)}: ${process.platform} ${process.arch}, ${hardware}; ${peerVersions()}.`,
    tables: { ...(existsSync(RESULTS) && JSON.parse(readFileSync(RESULTS, "utf8")).tables), ...tables },
  };
  writeFileSync(RESULTS, `${JSON.stringify(results)}\n`);
  writeFileSync("docs/performance.md", fillPage(readFileSync("docs/performance.md", "utf8"), results));
  execFileSync("node_modules/.bin/biome", ["format", "--write", "docs/performance.md"]);
  if (results.tables.initialize && results.tables.install) writeFileSync("docs/benchmark.svg", chart(results));
}
