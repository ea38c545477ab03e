import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { randomId } from "../../../base/files.js";
import { shippedFile } from "../../../base/package-root.js";
import type { ContainerEngine } from "../../engines/this-machine.js";
import { addMuse, authFiles, museFiles } from "../../stand-ins/muse.js";
import { put } from "../../support/program.js";
import { shareRig } from "./rig.js";

/** What Docker and podman must do beyond confinement. */
export function containers(engine: ContainerEngine, { enforcesLimits = true } = {}) {
  const base = engine.settings.image!;

  describe(`containers of ${engine.title}`, () => {
    const rig = shareRig(engine, async ({ machine }) => {
      await machine.addAgent();
      await addMuse(machine);
    });

    /** Builds from local images only. The image is removed when the result is disposed. */
    async function build(name: string, folder: string, ...options: string[]) {
      const output = await engine.client("build", "--quiet", "--network=none", "--tag", name, ...options, folder);
      return { [Symbol.asyncDispose]: async () => void (await engine.client("rmi", output.split("\n").at(-1)!)) };
    }

    /** The test image, with more instructions and the files that they copy. */
    function derive(name: string, instructions: string, files: Record<string, string> = {}) {
      const folder = join(rig.machine.root, randomId());
      for (const [path, text] of Object.entries({ ...files, Dockerfile: `FROM ${base}\n${instructions}\n` })) {
        put(join(folder, path), text);
      }
      return build(name, folder);
    }

    async function museTurn(flags: string[], text: string, env = {}) {
      const turn = await rig.kandev.with({ env }).json("prompt", "muse", text, "--approve", ...flags);
      return { ...turn, answer: () => JSON.parse(turn.text) };
    }

    test("[F42] [F43] has an init and limits, and the engine keeps neither traffic nor variables", async () => {
      const secret = `made-up-${randomId()}`;
      const agent = rig.kandev.run("fake", ...(await rig.place()).flags, "--env", `TOKEN=${secret}`);
      expect(await agent.act("report")).toMatchObject({ env: { TOKEN: secret, IMAGE_VARIABLE: "kept" } });
      expect((await agent.act("run", { command: `cat /proc/1/comm; grep -rl "$TOKEN" "$TMPDIR"` })).stdout).toMatch(
        /^\S*init\n$/,
      );
      const [{ id }] = await rig.kandev.json("ps");
      const record = await engine.client("inspect", `kandev-agent-${id}`);
      await agent.close();

      expect(record).not.toContain(secret);
      const [{ HostConfig, Config }] = JSON.parse(record);
      expect(Config.Labels).toMatchObject({ "kandev-agent.run": id });
      expect(HostConfig.LogConfig.Type).toBe("none");
      const { Memory, NanoCpus, PidsLimit } = HostConfig;
      expect([Memory > 0, NanoCpus > 0, PidsLimit > 0]).toEqual(Array(3).fill(enforcesLimits));
      expect(agent.stderr).not.toMatch(/limit|cgroup/i);
    });

    test(`[G13] ${enforcesLimits ? "enforces" : "refuses"} the limits that are asked for`, async () => {
      const { flags } = await rig.place();
      const launch = ["fake", ...flags, "--memory", "200m", "--pids", "60", "--cpus", "64"];
      if (!enforcesLimits) {
        const error = await rig.kandev.error("probe", ...launch);
        return expect(error).toMatchObject({
          code: "EXECUTOR_UNAVAILABLE",
          message: expect.stringContaining("memory"),
        });
      }
      const agent = rig.kandev.run(...launch);
      const fill = ["node", "-e", "Buffer.alloc(400e6, 1)"];
      expect(await agent.act("run", { command: fill })).toMatchObject({ signal: "SIGKILL" });
      const fork = await agent.act("run", { command: "for i in $(seq 100); do sleep 1 & done" });
      expect(fork.stderr).toMatch(/fork/);
      await agent.close();
    });

    test("[F29] lends this machine's certificate authorities to an image without any", async () => {
      const [path, name] = ["/etc/ssl/certs/ca-certificates.crt", `localhost/trusting:${randomId()}`];
      const launch = ["fake", ...(await rig.place()).flags];
      expect(await rig.kandev.act(launch, "read", { path })).toEqual({ text: readFileSync(path, "utf8") });
      await using _image = await derive(name, `COPY own ${path}`, { own: "the image's own" });
      expect(await rig.kandev.act([...launch, "--image", name], "read", { path })).toEqual({ text: "the image's own" });
    });

    test("notices that a tag has moved to another image", async () => {
      const name = `localhost/moving:${randomId()}`;
      const launch = ["fake", ...(await rig.place()).flags, "--image", name, "--offline"];
      await rig.kandev.json("install", "fake");
      expect(await rig.kandev.error("probe", ...launch)).toMatchObject({ code: "OFFLINE" });
      await using _first = await derive(name, "ENV EDITION=1");
      expect((await rig.kandev.act(launch, "report")).env.EDITION).toBe("1");
      await using _second = await derive(name, "ENV EDITION=2");
      expect((await rig.kandev.act(launch, "report")).env.EDITION).toBe("2");
    });

    test("[REQ-AGENTS-MUSE-ACP-003] signs Muse in by file or key, and resumes in a second container", async () => {
      const { flags } = await rig.place();
      expect(await rig.kandev.error("prompt", "muse", "hello", ...flags)).toMatchObject({ code: "AUTH_REQUIRED" });
      const byKey = await museTurn(flags, "whoami", { META_API_KEY: "made-up-key" });
      expect(byKey.answer()).toEqual({ source: "env", secret: "made-up-key" });

      put(join(rig.machine.home, ".config/muse/auth.json"), authFiles.loggedIn("made-up-login"));
      const byFile = await museTurn([...flags, "--resume", byKey.sessionId], "whoami");
      expect(byFile.sessionId).toBe(byKey.sessionId);
      expect(byFile.answer()).toEqual({ source: "file", secret: "made-up-login" });
      const elsewhere = [...flags, "--home", "other", "--resume", byKey.sessionId];
      expect((await rig.kandev.error("prompt", "muse", "hello", ...elsewhere)).code).toBe("PROMPT_FAILED");
    });

    test("[F30] gives Muse a shell tool that works under its own bubblewrap", async () => {
      const turn = await museTurn((await rig.place()).flags, 'shell {"command":"echo hi > f && cat f"}', {
        META_API_KEY: "k",
      });
      expect(turn.answer()).toMatchObject({ code: 0, stdout: "hi\n" });
    });

    test("borrows the binary behind the host's Muse launcher, but prefers an image built from the Containerfile", async () => {
      const { flags } = await rig.place();
      const ask = `run ${JSON.stringify({ command: '"$MUSE_CODE_EXECUTABLE" --version; head -n 1 "$MUSE_CODE_EXECUTABLE"' })}`;
      const borrowed = await museTurn(flags, ask, { META_API_KEY: "k" });
      expect(borrowed.answer().stdout).toMatch(/^Muse Code 1\.4\.12 .*\n#!\/usr\/bin\/env node\n$/);

      const [vendor, name] = [`localhost/vendor:${randomId()}`, `localhost/muse:${randomId()}`];
      const installer = 'cp -r /vendor "$MUSE_INSTALL_DIR"';
      const files = { ...(await museFiles({ version: "1.4.8" })), "install.sh": installer };
      await using _vendor = await derive(vendor, "COPY . /vendor", files);
      const args = [`--build-arg=BASE=${vendor}`, "--build-arg=INSTALLER=file:///vendor/install.sh"];
      await using _image = await build(
        name,
        shippedFile("containers"),
        "-f",
        shippedFile("containers/muse.Containerfile"),
        ...args,
      );
      const own = await museTurn([...flags, "--image", name], ask, { META_API_KEY: "k" });
      expect(own.answer().stdout).toMatch(/^Muse Code 1\.4\.8 /);
    });

    test("says how to add a native CLI that is nowhere, or that runs only on the host", async () => {
      const { flags } = await rig.place();
      rig.machine.addDescriptor({
        id: "own",
        name: "Own",
        native: { command: "own-cli", acp: [], check: { args: [] } },
      });
      const hint = expect.stringContaining("--image");
      const nowhere = await rig.kandev.error("probe", "own", ...flags);
      expect(nowhere).toMatchObject({
        code: "NATIVE_CLI_MISSING",
        message: expect.stringContaining("nor on this machine"),
        hint,
      });

      put(
        join(rig.machine.bin, "own-cli"),
        `#!/bin/sh\nexec ${put(join(rig.machine.root, "host-only"), "#!/bin/sh\n")}\n`,
      );
      const stranded = await rig.kandev.error("probe", "own", ...flags);
      expect(stranded).toMatchObject({
        code: "NATIVE_CLI_MISSING",
        message: expect.stringContaining("does not run there"),
        hint,
      });
    });
  });
}
