import { type AgentReference, findAgent } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { quote, quoteAll } from "../../base/shell-quote.js";
import { SHELL_PROFILES } from "./profiles.js";
import { type NativeScriptOptions, type Recipe, recipeOf } from "./recipe.js";

const PASSED = "HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE CURL_CA_BUNDLE";

export interface NativeScript {
  readonly id: string;
  /** For `sh`. It needs `curl` and the recipe's interpreter, and nothing of ours. */
  readonly script: string;
}

/** The steps of `installNative` as a script, for a machine that this one knows nothing about. */
export async function nativeScript(
  agent: AgentReference,
  options: NativeScriptOptions,
  context: Context,
): Promise<NativeScript> {
  const { descriptor } = await findAgent(agent, context);
  const recipe = recipeOf(descriptor, options, context);
  const { username, password, protocol } = new URL(recipe.url);
  if (username || password) {
    const message = "The script's address holds credentials, which would stay in the image";
    throw new AgentError({ code: "USAGE", message, hint: "Give `--script-url` an address without them" });
  }
  const { directoryVariable: told } = recipe;
  const run = [
    'env -i PATH="$PATH:$directory"',
    told ? `HOME="$scratch" ${told}="$directory"` : 'HOME="$HOME"',
    'TMPDIR="$scratch" "$@"',
    quoteAll([...assignments(recipe.env), recipe.interpreter]),
    `"$scratch/install.sh" </dev/null${recipe.ignoreExitCode ? " || true" : ""}`,
  ];
  const lines = [
    "#!/bin/sh",
    `# Installs the vendor's program for ${descriptor.id}.`,
    "set -eu",
    `program=${quote(recipe.command)}`,
    'fail() { echo "error: $*" >&2; exit 1; }',
    "",
    ...directoryLines(recipe, options.directory),
    "",
    "scratch=$(mktemp -d)",
    ...(told ? [`trap 'rm -rf "$scratch"' EXIT`] : profileLines()),
    `curl --fail --silent --show-error --location --globoff --proto ${protocol === "https:" ? "=https" : "=http,https"} \\`,
    `  --output "$scratch/install.sh" ${quote(recipe.url)}`,
    "",
    "# It gets proxy and CA settings, and no credentials.",
    "set --",
    `for name in ${PASSED}; do`,
    '  if value=$(printenv "$name"); then set -- "$@" "$name=$value"; fi',
    "done",
    run.join(" \\\n  "),
    "",
    ...confirmationLines(recipe, descriptor.env?.set),
  ];
  return { id: descriptor.id, script: lines.join("\n") };
}

function assignments(env: Recipe["env"] = {}): string[] {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}

function directoryLines({ directory, directoryVariable }: Recipe, asked: string | undefined): string[] {
  if (!directoryVariable) return [`directory="$HOME"/${quote(directory ?? ".local/bin")}`];
  return [
    "directory=",
    "set -f; IFS=:",
    `for folder in ${asked === undefined ? "$PATH" : quote(asked)}; do`,
    `  case $folder in ${asked === undefined ? "*/sbin) continue ;; " : ""}/*) ;; *) continue ;; esac`,
    '  case ":$PATH:" in *:"$folder":*) ;; *) continue ;; esac',
    '  if [ -d "$folder" ] && [ -w "$folder" ]; then directory=$folder; break; fi',
    "done",
    "unset IFS",
    '[ -n "$directory" ] || fail "there is no writable folder on PATH to install into"',
  ];
}

function profileLines(): string[] {
  return [
    `profiles="${SHELL_PROFILES.join(" ")}"`,
    'for name in $profiles; do [ ! -f "$HOME/$name" ] || cp "$HOME/$name" "$scratch/was$(basename "$name")"; done',
    "finish() {",
    "  for name in $profiles; do",
    '    was="$scratch/was$(basename "$name")"',
    '    if [ -f "$was" ]; then cmp -s "$was" "$HOME/$name" || cat "$was" >"$HOME/$name"',
    '    elif [ -f "$HOME/$name" ]; then rm "$HOME/$name"; fi',
    "  done",
    '  rm -rf "$scratch"',
    "}",
    "trap finish EXIT",
  ];
}

function confirmationLines({ check, directoryVariable }: Recipe, env: Recipe["env"]): string[] {
  const found = directoryVariable ? 'command -v "$program"' : 'PATH="$directory:$PATH"; command -v "$program"';
  const asked = check && `${quoteAll(["env", ...assignments(env)])} HOME="$scratch" "$found" ${quoteAll(check.args)}`;
  const sign = check?.startsWith ?? check?.includes;
  return [
    `found=$(${found}) || fail "the script left no $program in $directory"`,
    ...(directoryVariable ? ['[ "$found" -ef "$directory/$program" ] || fail "$found comes first on PATH"'] : []),
    ...(asked ? [`said=$(${asked} 2>&1) || fail "$found does not run: $said"`] : []),
    ...(sign ? [`printf %s "$said" | grep -qiF -e ${quote(sign)} || fail "$found is another program: $said"`] : []),
    'echo "Installed $found"',
  ];
}
