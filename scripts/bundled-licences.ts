import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

/** The licences of bundled packages ask that their notices travel with their code. */
export function bundledLicences(fileName: string): Plugin {
  return {
    name: "bundled-licences",
    generateBundle(): void {
      const roots = [...this.getModuleIds()].flatMap(
        (id) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(id) ?? [],
      );
      const source = [...new Set(roots)].sort().map(noticeOf).join("\n\n---\n\n");
      this.emitFile({ type: "asset", fileName, source });
    },
  };
}

function noticeOf(root: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const file = readdirSync(root).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, file), "utf8").trim() : ""}`;
}
