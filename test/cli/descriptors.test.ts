import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";

const smallest = { id: "mine", name: "Mine", adapter: { package: "my-acp", version: "1.2.3", args: ["--acp"] } };
const save = (machine: Machine, name: string, content: Parameters<typeof put>[1]) =>
  put(join(machine.dir, "config/agents", name), content);

describe("a user's descriptors", () => {
  test("the smallest one is listed after the built-in agents", async ({ machine, kandev }) => {
    save(machine, "any name.json", smallest);

    expect((await kandev.json("list")).at(-1)).toMatchObject({
      id: "mine",
      name: "Mine",
      available: true,
      adapter: { package: "my-acp", version: "1.2.3", pinnedBy: "default", installed: false },
      auth: { source: "none" },
    });
  });

  test("a bad one is named with its field, and hides no other", async ({ machine, kandev }) => {
    const bad = {
      "range.json": [{ ...smallest, id: "a", adapter: { package: "a", version: "^1.0.0" } }, "adapter.version"],
      "unpinned.json": [{ ...smallest, id: "b", adapter: { package: "b" } }, "adapter.version"],
      "typo.json": [{ ...smallest, id: "c", credentails: {} }, "credentails"],
      "escape.json": [{ ...smallest, id: "d", credentials: { files: [{ path: "../x" }] } }, "credentials.files.0.path"],
      "nothing.json": [{ id: "e", name: "E" }, "adapter"],
      "cut.json": ['{\n"id": "f",\n"name"', "line 3"],
      "utf16.json": [Buffer.from(`\ufeff${JSON.stringify(smallest)}`, "utf16le"), "UTF-8"],
      "deep.json": ["[".repeat(1e5), "nested"],
    } as const;
    for (const [name, [content]] of Object.entries(bad)) save(machine, name, content);
    mkdirSync(join(machine.dir, "config/agents/folder.json"));
    save(machine, "mine.json", smallest);

    const { exitCode, stdout, stderr } = await kandev("list", "--json");
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout).map(({ id }: any) => id)).toEqual(expect.arrayContaining(["mine", "muse-acp"]));
    for (const [name, [, cause]] of Object.entries(bad)) {
      expect(
        stderr.split("\n").find((line) => line.includes(name)),
        name,
      ).toContain(cause);
    }
  });

  test("asking for a broken one says what is wrong with it", async ({ machine, kandev }) => {
    const path = save(machine, "mine.json", { ...smallest, adapter: { ...smallest.adapter, args: "--acp" } });

    const error = await kandev.error("probe", "mine");
    expect(error).toMatchObject({ code: "INVALID_CONFIG", message: expect.stringContaining(path) });
    expect(error.message).toContain("adapter.args");
  });

  test("two with one id are never silently merged or picked between", async ({ machine, kandev }) => {
    save(machine, "a.json", smallest);
    save(machine, "b.json", { ...smallest, adapter: { package: "other-acp", version: "1.0.0" } });

    const { stdout, stderr } = await kandev("list", "--json");
    expect(JSON.parse(stdout).filter(({ id }: any) => id === "mine")).toHaveLength(1);
    expect(stderr).toContain("b.json");
  });

  test("as Windows editors save it, one gives the clean file's result", async ({ machine, kandev }) => {
    save(machine, "mine.json", { ...smallest, name: "Mélusine" });
    const clean = (await kandev.json("show", "mine")).descriptor;
    expect(clean).toMatchObject({ name: "Mélusine" });

    const untidy = {
      id: " Mine ",
      name: " Mélusine",
      adapter: { package: "my-acp ", version: " 1.2.3", args: ["--acp"] },
    };
    const text = `\ufeff// Mine\n${JSON.stringify(untidy, null, "\t").replace(/\n}$/, ",\n}")}  \n\n`;
    save(machine, "mine.json", text.replaceAll("\n", "\r\n"));
    expect((await kandev.json("show", "MÉLUSINE".normalize("NFD"))).descriptor).toEqual(clean);
  });

  test("`.JSON` is read, and editors' leftovers are not", async ({ machine, kandev }) => {
    save(machine, "MINE.JSON", smallest);
    for (const name of ["mine.json~", ".mine.json.swp", "._mine.json", "README.md"]) save(machine, name, "\0");

    expect(await kandev("show", "mine")).toMatchObject({ exitCode: 0, stderr: "" });
    expect((await kandev("list")).stderr).toBe("");
  });
});
