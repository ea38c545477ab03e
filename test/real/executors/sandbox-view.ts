import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { quoteAll } from "../../../base/shell-quote.js";
import type { Engine } from "../../engines/engine.js";
import { put } from "../../support/program.js";
import { shareRig } from "./rig.js";

/** What the sandbox shows of the machine, and what not. */
export function sandboxView(engine: Engine) {
  describe(`the view from ${engine.title}`, () => {
    const rig = shareRig(engine, ({ machine }) => machine.addNativeAgent());
    const launch = async () => ["fake", ...(await rig.place()).flags];

    test("[G13] [F37] has the caller's toolchains read-only, without the tokens and sockets beside them", async () => {
      const { home, env } = rig.machine;
      put(join(home, ".pyenv/shims/snake"), '#!/bin/sh\nexec "$PYENV_ROOT/versions/3/snake"\n');
      put(join(home, ".pyenv/versions/3/snake"), "#!/bin/sh\necho snake\n");
      put(join(home, ".cargo/bin/crab"), '#!/bin/sh\ncat "$(dirname "$0")/../lib/name"\n');
      put(join(home, ".cargo/lib/name"), "crab\n");
      put(join(home, ".local/bin/tool"), "#!/bin/sh\necho tool\n");
      const hidden = [".cargo/credentials.toml", ".local/share/keyrings/login", "notes"].map((path) =>
        put(join(home, path), "x"),
      );
      symlinkSync(join(home, ".local/share/keyrings"), join(home, ".cargo/share"));
      const socket = join(home, ".pyenv/daemon.sock");
      const server = createServer().listen(socket);
      await once(server, "listening");

      const PATH = [
        home,
        ...[".pyenv/shims", ".cargo/bin", ".local/bin"].map((path) => join(home, path)),
        env.PATH,
      ].join(":");
      const agent = rig.kandev.with({ env: { PATH } }).run(...(await launch()));
      const sh = (command: string) => agent.act("run", { command });
      expect((await sh("snake; crab; tool")).stdout).toBe("snake\ncrab\ntool\n");
      expect((await sh(`touch ${home}/.cargo/bin/new`)).stderr).toContain("Read-only");
      expect((await sh(`ls -d ${quoteAll([...hidden, join(home, ".cargo/share/login")])}`)).stdout).toBe("");
      expect((await sh(`test -S ${socket}`)).code).toBe(1);
      await agent.close();
      server.close();
    });

    test("[G13] lacks other homes, /run and the secrets of /etc", async () => {
      const paths = ["/home/kandev-test", "/run/lock", "/etc/shadow", "/etc/apt", "/var/lib/dpkg"];
      expect(paths.filter(existsSync)).toEqual(paths);
      const command = `ls -d ${quoteAll(paths)}; cut -d: -f6 /etc/passwd`;
      expect((await rig.kandev.act(await launch(), "run", { command })).stdout).toBe("/root\n");
    });

    test("[F44] reads resolv.conf and the CA bundle at the end of a chain of links", async () => {
      const { root } = rig.machine;
      const upper = join(root, "etc");
      for (const folder of [join(upper, "ssl/certs"), join(root, "hops")]) mkdirSync(folder, { recursive: true });
      for (const [name, path] of [
        ["dns", "resolv.conf"],
        ["ca", "ssl/certs/ca-certificates.crt"],
      ] as const) {
        put(join(root, "far", name), `# ${name}\n`);
        symlinkSync(`../far/${name}`, join(root, "hops", name));
        symlinkSync(join(root, "hops", name), join(upper, path));
      }
      put(join(root, "far/neighbour"), "");
      // The launcher gets an /etc with those links, in a mount namespace of its own.
      const mount = `mount -t overlay etc -o lowerdir=${upper}:/etc /etc && exec "$@"`;
      const kandev = rig.behind(["unshare", "--mount", "sh", "-c", mount, "sh"]);
      const command = `cat /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; ls ${root}/far/neighbour`;
      expect((await kandev.act(await launch(), "run", { command })).stdout).toBe("# dns\n# ca\n");
    });

    test("[G13] covers a home that lies in a shown folder, but for its toolchain", async () => {
      const optional = join(rig.machine.root, "opt");
      put(join(optional, "tool/readme"), "shown\n");
      put(join(optional, "me/notes"), "private\n");
      put(join(optional, "me/.nvm/alias"), "toolchain\n");
      const inOpt = rig.behind([
        "unshare",
        "--mount",
        "sh",
        "-c",
        `mount -t overlay opt -o lowerdir=${optional}:/opt /opt && exec "$@"`,
        "sh",
      ]);
      const kandev = inOpt.with({ env: { HOME: "/opt/me" } });
      const command = "cd /opt; cat tool/readme me/notes me/.nvm/alias added/readme";
      expect((await kandev.act(await launch(), "run", { command })).stdout).toBe("shown\ntoolchain\n");
      const added = [...(await launch()), "--mount", `${optional}/tool:/opt/added`];
      expect((await kandev.act(added, "run", { command })).stdout).toBe("shown\ntoolchain\nshown\n");
    });

    test("shares the machine's network unless told otherwise", async () => {
      const command = ["node", "-e", `fetch("${rig.machine.registry.url}").then(() => console.log("reached"))`];
      expect((await rig.kandev.act(await launch(), "run", { command })).stdout).toBe("reached\n");
      expect((await rig.kandev.act([...(await launch()), "--network", "none"], "run", { command })).stdout).toBe("");
    });
  });
}
