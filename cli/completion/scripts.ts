/** The answer that asks the shell to complete a path itself. */
export const FILES = ":files";

/** `path` is the names from the program down to `completion`. The scripts ask the program that was typed. */
export function completionScript(shell: string, [program = "", ...path]: readonly string[]): string {
  const name = `_${program.replace(/\W/g, "_")}`;
  const ask = `${path.join(" ")} ${shell} --complete --`;
  const load = `${program} ${path.join(" ")} ${shell}`;
  if (shell === "fish") {
    return `# Load with: ${load} | source
function ${name}
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines (command $words[1] ${ask} $words[2..] "$current" 2>/dev/null)
    if test "$lines" = ${FILES}
        __fish_complete_path "$current"
    else
        string join \\n -- $lines
    end
end
complete -c ${program} -e
complete -c ${program} -f -a '(${name})'`;
  }
  if (shell === "zsh") {
    return `#compdef ${program}
# Load after compinit with: source <(${load})
${name}() {
  local -a lines
  lines=(\${(f)"$(command \${~words[1]} ${ask} "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $lines == ${FILES} ]]; then
    compset -P '--*='
    _files
  else
    lines=(\${\${\${lines//:/\\\\:}%$'\\t'}/$'\\t'/:})
    _describe ${program} lines
  fi
}
if [[ $funcstack[1] == _${program} ]]; then ${name} "$@"; else compdef ${name} ${program}; fi`;
  }
  return `# Load with: eval "$(${load})"
${name}() {
  local line word words=()
  # Bash splits words at some signs, so the line is read anew.
  line=\${COMP_LINE:0:COMP_POINT}
  read -a words <<<"$line"
  [[ $line == *[!\\\\]' ' ]] && words+=("")
  local last=\${words[\${#words[@]}-1]}
  local kept=\${last%"\${last##*[=:]}"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    if [[ $word == ${FILES} ]]; then
      compopt -o default 2>/dev/null
    elif [[ $word ]]; then
      printf -v word %q "\${word#"$kept"}"
      COMPREPLY+=("$word")
    fi
  done < <(command "\${words[0]/#\\~/$HOME}" ${ask} "\${words[@]:1}" 2>/dev/null)
}
complete -F ${name} ${program}`;
}
