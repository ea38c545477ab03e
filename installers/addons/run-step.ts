import { delimiter, dirname, isAbsolute, join } from "node:path";
import { executablesNamed } from "../../agents/discovery/search.js";
import type { RunStep } from "../../agents/schema/addon.js";
import { announce, type Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { quoteAll } from "../../base/shell-quote.js";
import { Diagnostics } from "../../runtime/acp/diagnostics.js";
import { binName } from "../../runtime/addon-spec.js";
import { askedVariables, certificates, homeVariables, inheritedVariables } from "../../runtime/home/environment.js";
import { inspectNeeds, loanVariables } from "../../runtime/home/extras/needs.js";
import { addonVariables } from "../../runtime/home/extras/placeholders.js";
import type { AddedAddon } from "../../runtime/home/extras/record.js";
import { withTail } from "../../runtime/launch/failure.js";
import type { LaunchRequest } from "../../runtime/launch/resolve.js";
import { chooseNode } from "../../runtime/node/choose.js";
import type { RunRecord } from "../../runtime/running/records.js";
import type { Tree } from "../../runtime/store/tree.js";
import { runToEnd } from "../run-to-end.js";

const COMMAND_SECONDS = 300;

export interface Workplace {
  readonly request: LaunchRequest;
  readonly entry: AddedAddon;
  /** The add-on's tree for this machine. */
  readonly tree?: Tree;
  /** Its home is the stage. */
  readonly record: RunRecord;
}

/** Runs a command on this machine, in the stage, with a launch's environment less its credentials. */
export async function runStep(step: RunStep, workplace: Workplace, context: Context): Promise<void> {
  const { entry, record } = workplace;
  const { argv, env, secrets } = await prepare(step, workplace, context);
  const shown = `\`${quoteAll(step.run)}\``;
  announce(context, `Running ${shown}`);
  const output = new Diagnostics(secrets);
  const seconds = step.timeoutSeconds ?? COMMAND_SECONDS;
  const exit = await runToEnd(
    { argv, env, cwd: record.cwd, runId: record.id, record, seconds, follow: (stream) => output.follow(stream) },
    context,
  );
  if (exit?.code === 0) return;
  const how = exit ? `exited with code ${exit.code}` : `did not finish within ${seconds} s`;
  throw new AgentError({
    code: "ADDON_FAILED",
    message: `The add-on ${entry.id} was not added: ${shown} ${how}${withTail(output.tail)}`,
    hint: "The home is as it was; deal with what the command says, and add it again",
    details: { exitCode: exit?.code, stderr: output.tail },
  });
}

async function prepare(
  step: RunStep,
  { request, entry, tree, record: { home } }: Workplace,
  context: Context,
): Promise<{ argv: [string, ...string[]]; env: Record<string, string>; secrets: string[] }> {
  const { descriptor, options } = request;
  const { target, loans } = await inspectNeeds(
    { descriptor, options: { nativePath: options.nativePath } },
    [entry],
    context,
  );
  const node = await chooseNode({ name: entry.id, ranges: [entry.node, tree?.node] }, target, context);
  const inherited = inheritedVariables(true, context);
  // Installers look for the agent's CLI, and for Node, on PATH.
  const programs = [target.native, ...loans.map((loan) => loan.target.native), node];
  const folders = [
    ...programs.flatMap((one) => (one ? dirname(one.path) : [])),
    ...(inherited.PATH?.split(delimiter) ?? []),
  ];
  const asked = askedVariables(descriptor, options.env ?? {}, context);
  const env = {
    ...inherited,
    ...certificates(context).env,
    ...Object.assign({}, ...loans.map(loanVariables)),
    ...addonVariables(entry, home.path),
    ...descriptor.env?.set,
    ...homeVariables(context.os, home.path, home.temp),
    PATH: folders.join(delimiter),
    ...asked,
  };

  const [name = "", ...args] = step.run;
  const bin = step.package === undefined ? undefined : tree?.programs[binName(step.package, name)];
  const [file] = step.package
    ? [bin && tree && join(tree.path, bin.file)]
    : executablesNamed(name, isAbsolute(name) ? [""] : folders, context);
  if (!file) {
    throw new AgentError({
      code: "ADDON_FAILED",
      message: `The add-on ${entry.id} runs \`${name}\`, which is not ${step.package ? `a bin of ${step.package}` : "on PATH"}`,
      hint: step.package ? "Correct the add-on's `run`" : "Install it, and add the add-on again",
    });
  }
  return {
    argv: bin?.kind === "node" ? [node.path, file, ...args] : [file, ...args],
    env,
    secrets: Object.values(asked),
  };
}
