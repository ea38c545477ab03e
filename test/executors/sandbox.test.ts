import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { arrangeMounts } from "../../runtime/executors/confined/mount-points.js";
import type { Mount } from "../../runtime/executors/plan.js";
import { sandbox } from "../../runtime/executors/sandbox/sandbox.js";
import { expect, put, test } from "../support/fixture.js";
import { contextOf, launch, request } from "./container-stub.js";

const unavailable = (message: RegExp) => ({ code: "EXECUTOR_UNAVAILABLE", message: expect.stringMatching(message) });

test("[G13] [F30] a bubblewrap that cannot make namespaces is explained, and tried again next time", async ({
  machine,
}) => {
  const mended = join(machine.root, "mended");
  const script = `#!/bin/sh\n[ -e ${mended} ] && exit\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n`;
  put(join(machine.bin, "bwrap"), script);
  await expect(sandbox().inspect(request, contextOf(machine))).rejects.toMatchObject(
    unavailable(/uid map: Permission/),
  );
  put(mended, "");
  expect(await sandbox().inspect(request, contextOf(machine))).toMatchObject({ kind: "confined" });
});

test("a missing bubblewrap and another system are told apart", async ({ machine }) => {
  machine.env.PATH = machine.bin;
  await expect(sandbox().inspect(request, contextOf(machine))).rejects.toMatchObject(unavailable(/no `bwrap`/));
  const mac = contextOf(machine, { os: "darwin" });
  await expect(sandbox().inspect(request, mac)).rejects.toMatchObject(unavailable(/needs Linux/));
});

test.for([{ memoryBytes: 2 ** 30 }, { cpus: 1 }, { pids: 9 }])("[G13] it refuses %j", async (limits, { machine }) => {
  const inspected = sandbox().inspect({ ...request, limits }, contextOf(machine));
  await expect(inspected).rejects.toMatchObject(unavailable(/cannot limit/));
});

test("[F43] an old bubblewrap gets no option that it lacks, and none gets the agent's variables", async ({
  machine,
}) => {
  const seen = join(machine.root, "seen");
  put(
    join(machine.bin, "bwrap"),
    `#!/bin/sh\n{ echo "$*"; env; } > ${seen}\ncase "$*" in *--disable-userns*) exit 1;; esac\n`,
  );
  await launch(sandbox(), machine, contextOf(machine), { env: { KEY: "made-up", LD_LIBRARY_PATH: "/made-up" } });
  expect(readFileSync(seen, "utf8")).toContain("--chdir");
  expect(readFileSync(seen, "utf8")).not.toMatch(/made-up|--disable-userns/);
});

test("a name that a shell would run is refused as a variable", async ({ machine }) => {
  put(join(machine.bin, "bwrap"), "#!/bin/sh\n");
  const launched = launch(sandbox(), machine, contextOf(machine), { env: { "A;id": "" } });
  await expect(launched).rejects.toMatchObject({ code: "USAGE" });
});

test("a workspace and a file below /root get their mount points in the home, after it", ({ machine }) => {
  const source = join(machine.root, "isolated");
  mkdirSync(source);
  const home: Mount = { source, target: "/root", writable: true, role: "home" };
  const work: Mount = { source: machine.workspace, target: "/root/src/app", writable: true, role: "workspace" };
  const node: Mount = { source: process.execPath, target: "/root/.nvm/bin/node", writable: false, role: "program" };
  expect(arrangeMounts([node, work, home])).toEqual([home, work, node]);
  expect([lstatSync(join(source, "src/app")).isDirectory(), lstatSync(join(source, ".nvm/bin/node")).isFile()]).toEqual(
    [true, true],
  );
  expect(() => arrangeMounts([home, { ...work, target: "/root" }])).toThrow(/Both .* would be mounted at \/root/);
});
