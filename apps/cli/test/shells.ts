import { execa } from 'execa';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#installation';

/** Runs a program where `yardmaster` is the built one, in the installation's environment. */
function run(installation, program, args, env = {}, input = '') {
  const bin = join(installation.folder, 'bin');
  const script = `#!/bin/sh\nexec '${process.execPath}' '${packagePath('bin/yardmaster.js')}' "$@"\n`;
  if (!existsSync(bin)) {
    mkdirSync(bin);
    writeFileSync(join(bin, 'yardmaster'), script, { mode: 0o755 });
  }
  return execa(program, args, {
    cwd: installation.folder,
    env: {
      ...installation.env,
      PATH: `${bin}:${installation.env.PATH}`,
      TERM: 'xterm',
      LANG: 'C.UTF-8',
      ...env,
    },
    extendEnv: false,
    input,
    timeout: 25_000,
  });
}

/** What a command prints on a terminal of this width. */
export async function onTerminal(installation, columns, command, env = {}, typed = '') {
  const args = ['-qec', `stty cols ${columns}; yardmaster ${command}`, '/dev/null'];
  return (await run(installation, 'script', args, env, typed)).stdout.replaceAll('\r', '');
}

const COMPLETE = {
  bash: `source <(yardmaster completion bash)
    read -ra COMP_WORDS <<< "\${LINE//=/ = }"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _yardmaster; echo "\${COMPREPLY[@]}"`,
  fish: 'yardmaster completion fish | source; complete -C "$LINE"',
  // Zsh completes only at a prompt, so the line is typed into one, and printed after the tab.
  zsh: `zmodload zsh/zpty; zpty z zsh -f
    zpty -w z 'autoload compinit; compinit -uD; source <(yardmaster completion zsh)'
    zpty -w z "$LINE"$'\\t\\C-a''print -r GOT""IT '
    zpty -r z said '*GOTIT*'$'\\n'; print -r -- "\${said##*GOTIT}"; zpty -d z`,
};

/** What the shell offers for the last word of the line. */
export async function complete(installation, shell, line) {
  const { stdout, stderr } = await run(installation, shell, ['-c', COMPLETE[shell]], {
    LINE: line,
  });
  expect(stderr).toBe('');
  return stdout.trim();
}
