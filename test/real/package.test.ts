import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, put, test } from "../support/fixture.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

const HOST_PROGRAM = `
import { AgentError, type AgentDescriptor, docker, MuseACP, openRegistry } from "kandev-agent-registry";

const descriptor: AgentDescriptor = MuseACP;
const registry = await openRegistry();
const ids: string[] = (await registry.list()).map(({ id }) => id);
const { text } = await registry.prompt("fake", "from the library");
const failure = await registry.show("nobody").catch((error: unknown) => error instanceof AgentError && error.code);
const executor: string = docker({ image: "node:22" }).name;
// @ts-expect-error Were the types lost, this would compile.
const wrong = () => registry.launch(42);
console.log(JSON.stringify({ listed: ids.includes(descriptor.id), text, failure, executor }));
`;

/** Packing builds afresh, which in the checkout would take dist/ away from other tests. */
function copySource(to: string) {
  const filter = (path: string) => !["node_modules", "dist", ".git"].includes(relative(checkout, path));
  cpSync(checkout, to, { recursive: true, filter });
  return execa({ cwd: to });
}

const sources = {
  async "npm pack"(folder: string) {
    const run = copySource(folder);
    symlinkSync(join(checkout, "node_modules"), join(folder, "node_modules"));
    const { stdout } = await run`npm pack --silent --ignore-scripts=false`;
    rmSync(join(folder, "node_modules"));
    return join(folder, stdout.split("\n").at(-1)!);
  },
  async "a git URL"(folder: string) {
    const run = copySource(folder);
    await run`git init -q`;
    await run`git add -A`;
    await run`git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Source`;
    return `git+${pathToFileURL(folder)}`;
  },
};

test.for(Object.entries(sources))(
  "installed from %s, the command does the main job and the library imports with its types",
  async ([, prepare], { machine }) => {
    const [source, project] = [join(machine.root, "source"), join(machine.root, "a project")];
    put(join(project, "package.json"), { name: "host", private: true, type: "module" });
    const specifier = await prepare(source);
    await execa({
      cwd: project,
    })`npm install --prefer-offline --no-audit --no-fund --ignore-scripts=false ${specifier}`;
    rmSync(source, { recursive: true });
    await machine.addAgent();
    const run = execa({ cwd: project, env: machine.env, extendEnv: false });
    const [kandev, alone] = ["kandev", "kandev-agent"].map((name) => join(project, "node_modules/.bin", name));

    expect((await run`${kandev!} agent list`).stdout).toMatch(/claude/i);
    expect(JSON.parse((await run`${kandev!} agent probe fake --json`).stdout)).toMatchObject({ status: "ok" });
    expect((await run`${alone!} prompt fake hello`).stdout).toBe("You said: hello");

    put(join(project, "host.ts"), HOST_PROGRAM);
    const compilerOptions = { module: "nodenext", target: "es2023", strict: true, skipLibCheck: false };
    put(join(project, "tsconfig.json"), { compilerOptions, files: ["host.ts"] });
    await run`${join(checkout, "node_modules/.bin/tsc")}`;
    expect(JSON.parse((await run`${process.execPath} host.js`).stdout)).toEqual({
      listed: true,
      text: "You said: from the library",
      failure: "UNKNOWN_AGENT",
      executor: "docker",
    });
  },
);
