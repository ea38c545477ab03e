import { readdirSync } from "node:fs";
import { join } from "node:path";
import { addMuse, installMuse, museAdapter, museFiles } from "../stand-ins/muse.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Kandev } from "../support/kandev.js";
import { importLibrary } from "../support/machine.js";

const listed = async (kandev: Kandev) => (await kandev.json("list")).find(({ id }: any) => id === "muse-acp");

describe("[REQ-AGENTS-MUSE-ACP-001] Muse's identity and discovery", () => {
  test("it is available when `muse` answers as Muse, and listing uses no network", async ({ machine, kandev }) => {
    const path = await addMuse(machine, { version: "1.4.14" });

    expect(await listed(kandev)).toMatchObject({
      name: "Muse",
      available: true,
      adapter: { package: "@bex-co/muse-code-acp", version: "0.11.0", pinnedBy: "default", installed: false },
      native: { path, version: "1.4.14" },
      auth: { source: "none" },
    });
    expect(machine.registry.requests).toEqual([]);
  });

  test("its id, its name in any case and the exported descriptor are one agent", async ({ machine }) => {
    const [library, { MuseACP }] = [await machine.open(), await importLibrary()];

    for (const name of ["muse-acp", "muse", "MUSE", MuseACP]) {
      expect(await library.show(name)).toMatchObject({ id: "muse-acp" });
    }
  });

  test("without `muse` a launch fails before any download, and says how to get it", async ({ kandev, registry }) => {
    registry.publish(await museAdapter());

    expect(await listed(kandev)).toMatchObject({ available: false, reason: expect.stringContaining("muse") });
    expect(await kandev.error("probe", "muse")).toMatchObject({
      code: "NATIVE_CLI_MISSING",
      hint: expect.stringMatching(/kandev agent install muse(-acp)? --native/),
    });
    expect(await kandev("run", "muse")).toMatchObject({ exitCode: 1, stdout: "" });
    expect(registry.requests).toEqual([]);
  });

  test("[F40] the MusE sequencer is not taken for Muse, and does not hide it", async ({ machine, kandev }) => {
    const sequencer = put(join(machine.bin, "muse"), '#!/bin/sh\necho "MusE: Linux Music Editor; Version 4.2.1"\n');

    expect(await kandev.error("probe", "muse")).toMatchObject({
      code: "NATIVE_CLI_MISSING",
      message: expect.stringContaining(sequencer),
    });
    const path = await installMuse(join(machine.home, ".local/bin"));
    expect(await listed(kandev)).toMatchObject({ available: true, native: { path } });
  });

  test("a Muse older than the adapter supports is refused", async ({ machine, kandev, registry }) => {
    await addMuse(machine, { version: "1.0.9" });

    expect(await kandev.error("probe", "muse")).toMatchObject({ code: "NATIVE_CLI_TOO_OLD" });
    expect(registry.requests).toEqual([]);
  });

  test("looking at `muse` does not let it update itself", async ({ machine, kandev }) => {
    await addMuse(machine);
    const before = readdirSync(machine.bin);

    await kandev.with({ env: { MUSE_NO_AUTO_UPDATE: "0" } }).json("list");
    expect(readdirSync(machine.bin)).toEqual(before);
  });

  test("an update of the binary behind an unchanged launcher is noticed", async ({ machine, kandev }) => {
    await addMuse(machine);
    await listed(kandev);

    const newer = await museFiles({ version: "1.5.0" });
    for (const [name, content] of Object.entries(newer)) if (name !== "muse") put(join(machine.bin, name), content);
    expect((await listed(kandev)).native.version).toBe("1.5.0");
  });
});
