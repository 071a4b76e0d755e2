/** When this is the only output, the script has the shell complete a file name. */
export const FILES = ':files';

/**
 * Each script hands the words typed so far to `completion SHELL -- WORD...`, and gets a candidate
 * a line, with a tab before its description. So a saved script stays right after an upgrade.
 */
export const SCRIPTS = {
  bash: String.raw`_yardmaster() {
  local word line words=()
  # Bash splits --column=todo at the equals sign.
  for word in "${'$'}{COMP_WORDS[@]:1:COMP_CWORD}"; do [[ $word == = ]] || words+=("$word"); done
  [[ $word == = ]] && words+=('')
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    if [[ $line == ${FILES} ]]; then compopt -o default; else COMPREPLY+=("$line"); fi
  done < <(yardmaster completion bash -- "${'$'}{words[@]}" 2>/dev/null)
}
complete -F _yardmaster yardmaster
`,
  zsh: String.raw`#compdef yardmaster
_yardmaster() {
  local value description
  local -a found
  yardmaster completion zsh -- "${'$'}{(@)words[2,CURRENT]}" 2>/dev/null |
    while IFS=$'\t' read -r value description; do
      found+=("$value${'$'}{description:+:$description}")
    done
  if [[ $found == ${FILES} ]]; then _files; else _describe -V yardmaster found; fi
}
if [[ $funcstack[1] == _yardmaster ]]; then _yardmaster; else compdef _yardmaster yardmaster; fi
`,
  fish: String.raw`function __yardmaster
  set -l typed (commandline -opc)
  set -l word (commandline -ct)
  set -l found (yardmaster completion fish -- $typed[2..] "$word" 2>/dev/null)
  if test "$found" = ${FILES}
    __fish_complete_path "$word"
  else
    string join \n -- $found
  end
end
complete -c yardmaster -f -k -a '(__yardmaster)'
`,
};
