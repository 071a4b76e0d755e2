import type { FilledFile } from '../holder-protocol.js';
import { lastLineOf } from '../outcomes.js';
import { runCommand } from '../processes/run-command.js';
import type { Confinement } from '../sandbox/sandbox.js';

// These run in the sandbox, since a job may have left a link anywhere on a file's path.

const LOCATE = 'case $1 in "~/"*) path=$HOME/${1#??} ;; *) path=./$1 ;; esac';

/** Git is told to ignore the file. A change to one that it tracks counts as set-up's, and is left out. */
const WRITE = `${LOCATE}
mkdir -p "$(dirname "$path")" && rm -f "$path" && (umask 077; cat >"$path") || exit
[ -d .git/info ] && [ "$path" = "./$1" ] || exit 0
grep -qsxF -- "$2" .git/info/exclude || printf '\\n%s\\n' "$2" >>.git/info/exclude
`;

const REMOVE = `
while [ $# -gt 0 ]; do
  ${LOCATE}
  git --literal-pathspecs ls-files --error-unmatch -- "$1" >/dev/null 2>&1 || rm -f "$path"
  shift
done
`;

const TIME_LIMIT_MS = 30_000;

function run(script: string, args: string[], confinement: Confinement, input?: string) {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  return runCommand(['sh', '-c', script, 'sh', ...args], confinement, { signal, input });
}

export async function writeSecretFiles(files: FilledFile[], confinement: Confinement) {
  for (const { path, text } of files) {
    const pattern = `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;
    const { exitCode, output } = await run(WRITE, [path, pattern], confinement, text);
    if (exitCode !== 0) throw new Error(`it could not write ${path}${lastLineOf(output)}`);
  }
}

/** Takes the secrets off the disk again, except from a file that git tracks. */
export async function removeSecretFiles(files: FilledFile[], confinement: Confinement) {
  const paths = files.map(({ path }) => path);
  if (paths.length > 0) await run(REMOVE, paths, confinement);
}
