import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ID = /\[(G\d+|F\d+|REQ-[A-Z\d-]+)\]/g;
const TITLE = /^\s*(?:(?:test|describe|it)\b.*?|\]?\)\s*)\(\s*(["`])(.*)/gm;

/** The files whose test titles name each id. */
const tested = new Map<string, Set<string>>();
for (const file of readdirSync("test", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"))) {
  for (const [title] of readFileSync(`test/${file}`, "utf8").matchAll(TITLE)) {
    for (const [, id] of title.matchAll(ID)) tested.set(id!, (tested.get(id!) ?? new Set()).add(file));
  }
}

const requirements = [
  ...readFileSync("specs/requirements.md", "utf8").matchAll(/^\| ([GF]\d+|REQ\S+) +\|.*\|(.*)\|$/gm),
].map(([, id, paths]) => ({ id: id!, paths: [...paths!.matchAll(/`test\/([^`]+)`/g)].map(([, path]) => path!) }));

test("the requirements and the tests' titles have the same ids", () => {
  expect([...tested.keys()].sort()).toEqual(requirements.map(({ id }) => id).sort());
});

test("every requirement says where its tests are", () => {
  const holdsTest = (id: string, path: string) => [...(tested.get(id) ?? [])].some((file) => file.startsWith(path));
  const wrong = requirements.filter(
    ({ id, paths }) => paths.length === 0 || !paths.every((path) => holdsTest(id, path)),
  );
  expect(wrong).toEqual([]);
});
