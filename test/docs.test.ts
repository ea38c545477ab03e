import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { expect, put, test } from "./support/fixture.js";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...["docs", "specs"].flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))),
].filter((path) => path.endsWith(".md"));
const blockIn = (page: string, language: string) =>
  new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(readFileSync(page, "utf8"))![1]!;

test("the library page's example is the file in examples/, and finishes a turn", async ({ machine }) => {
  expect(blockIn("docs/library.md", "js")).toBe(readFileSync("examples/one-turn.mjs", "utf8"));
  await machine.addNativeAgent();
  const options = { env: machine.env, extendEnv: false, cwd: machine.workspace };
  const { stdout } = await execa(process.execPath, [resolve("examples/one-turn.mjs"), "fake", "hello"], options);
  expect(stdout).toMatch(/^You said: hello\nSession \S+$/);
});

test("the configuration page's example is a valid config file", async ({ machine, kandev }) => {
  put(join(machine.dir, "config/config.json"), blockIn("docs/configuration.md", "json"));
  expect(await kandev.json("show", "claude")).toMatchObject({ id: "claude-acp" });
});

test("every link in the docs leads to a file, and the README lists every page", () => {
  const links = (page: string) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => join(dirname(page), path!));
  expect(pages.flatMap(links).filter((path) => !existsSync(path))).toEqual([]);
  expect(links("README.md")).toEqual(expect.arrayContaining(pages.filter((page) => page.startsWith("docs"))));
});
