// The replies are those that the installer's own notes record. Where Muse keeps its list of plugins is a guess.
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { actions } from "../../support/fake-agent/actions.js";
import { configRoot, dataRoot, readJson } from "../muse/account.js";
import type { MuseCommand } from "../muse/cli.js";

const reply = (data: object) => console.log(JSON.stringify(data));

export const withoutPlugins: Record<string, MuseCommand> = {
  exec(args) {
    if (args.includes("--disable-sandbox") || args.includes("--yolo")) throw new Error("The sandbox was turned off");
    // A probe leaves a session, which is no part of the add-on.
    actions.write({ path: join(dataRoot(), "muse/sessions/probe/session.jsonl"), text: "{}\n" });
    console.error("permission profile does not exist");
    return 1;
  },
  config: () => console.log("plane=defaults state=absent\nplane=policy state=absent"),
  plugins() {
    console.error("plugins are not available in this build");
    return 1;
  },
  skills([, folder]) {
    cpSync(folder!, join(configRoot(), "muse/skills", basename(folder!)), { recursive: true });
    reply({ installed: basename(folder!) });
  },
};

export function plugins([verb, subject]: string[]) {
  const list = join(dataRoot(), "muse/plugins/installed.json");
  const installed = readJson(list) ?? {};
  const save = (id: string, record: object) =>
    actions.write({ path: list, text: JSON.stringify({ ...installed, [id]: { ...installed[id], ...record } }) });
  if (verb === "--help") console.log("Usage: muse plugins <COMMAND>");
  else if (verb === "validate") reply({ valid: Boolean(readJson(join(subject!, ".muse-plugin/plugin.json"))) });
  else if (verb === "install") {
    const { name: id, version } = readJson(join(subject!, ".muse-plugin/plugin.json"));
    const cache = join(dataRoot(), "muse/plugins/cache", id, version);
    cpSync(subject!, cache, { recursive: true });
    save(id, { version, cache_path: cache });
    reply({ installed: { id, version } });
  } else if (verb === "approve") {
    save(subject!, { approved: true });
    reply({ decision: "approve" });
  } else if (verb === "enable") {
    save(subject!, { enabled: true });
    reply({ enable: { id: subject } });
  } else return 2;
}
