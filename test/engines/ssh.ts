import { chmodSync, chownSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { quoteAll } from "../../base/shell-quote.js";
import type { Machine } from "../support/machine.js";
import { put } from "../support/program.js";
import { type Engine, provided, sharedNetwork, testUser } from "./engine.js";

/** The server's accounts are named after their login shells. Every host name leads to it. */
export const sshEngine = (host = "bash@target"): Engine => ({
  title: "ssh",
  executor: "ssh",
  settings: { host },
  env: { PATH: `${provided("BIN")}:/usr/bin:/bin` },
  network: sharedNetwork(),
  async prepare(machine) {
    // First on PATH, so that no other ssh can run, outside the private network.
    symlinkSync(join(provided("BIN"), "ssh"), join(machine.bin, "ssh"));
    chmodSync(machine.root, 0o711);
    for (const folder of Object.values(targetFolders(machine))) {
      mkdirSync(folder);
      handOver(folder);
    }
    return { env: { TEST_SSH_CONFIG: configureSsh(machine) } };
  },
  workspace: async (folder) => handOver(folder),
  bare: (args) => ["ssh", "-T", host, quoteAll(["exec", "node", ...args])],
});

/** What stands for the account's home, our state and a folder on PATH, on the target of this machine. */
export const targetFolders = ({ root }: Machine) => ({
  home: join(root, "far-user"),
  state: join(root, "far"),
  bin: join(root, "far-bin"),
});

/** Writes the user's ssh configuration. `lines` come first, and so win. */
export function configureSsh(
  machine: Machine,
  { lines = "", path = `${dirname(provided("SSH_NODE"))}:/usr/bin:/bin` } = {},
) {
  const { home, state, bin } = targetFolders(machine);
  const variables = `SetEnv TEST_HOME=${home} KANDEV_AGENT_DIR=${state} TEST_PATH=${bin}:${path}`;
  return put(join(machine.root, "ssh_config"), `${lines}\n${variables}\nInclude ${provided("SSH")}/ssh_config\n`);
}

function handOver(folder: string) {
  chownSync(folder, testUser().uid, testUser().gid);
  return folder;
}
