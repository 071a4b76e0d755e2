import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { KeptInstallSpec } from '../holder-protocol.js';
import type { Surroundings } from '../holder/surroundings.js';
import { lastLineOf } from '../outcomes.js';
import { runCommand } from '../processes/run-command.js';
import type { Overlay } from '../sandbox/namespaces.js';
import type { Confinement } from '../sandbox/sandbox.js';
import { contentsOf } from './result.js';

// These scripts run in the sandbox, since a job may have left a link anywhere in its folders. The
// first argument is the install's result, and each further one a path in it, such as "home/.npm".

const LOCATE = `
result=$1; shift
locate() {
  from=$result/$1
  case $1 in home/*) to=$HOME/\${1#*/} ;; *) to=./\${1#*/} ;; esac
}
copy() { cp -a --reflink=auto "$@"; }
`;

/**
 * Lists the folders that can be a view, and copies the rest. What a job writes in a view is thrown
 * away, so in the checkout only a folder that git ignores can be one. A tracked file always stays.
 */
const PLACE = `${LOCATE}
list=$1; shift
: >"$list"
tracked() { [ -n "$(git --literal-pathspecs -c core.fsmonitor= ls-files -- "$to" | head -1)" ]; }
ignored() { git -c core.fsmonitor= check-ignore -q -- "$to"; }
place() {
  locate "$1"
  if [ -L "$from" ] || [ ! -d "$from" ]; then
    case $1 in workspace/*) ! tracked || return 0 ;; esac
    [ -d "$to" ] && [ ! -L "$to" ] || copy -T --remove-destination -- "$from" "$to"
  elif [ -L "$to" ] || ! mkdir -p -- "$to" 2>/dev/null; then
    return 0
  elif [ "\${1%%/*}" = home ] || ignored; then
    printf '%s\\0' "$1" >>"$list"
  elif tracked; then
    for each in "$from"/* "$from"/.[!.]* "$from"/..?*; do
      [ ! -e "$each" ] && [ ! -L "$each" ] || place "$1/\${each##*/}"
    done
  elif grep -qsx '\\*' "$from/.gitignore"; then
    printf '%s\\0' "$1" >>"$list"
  else
    copy -T --remove-destination -- "$from" "$to"
  fi
}
for path; do place "$path"; done
`;

/** A folder of the checkout is replaced, since it may be an older install's. HOME keeps its own files. */
const COPY = `${LOCATE}
for path; do
  locate "$path"
  chmod -R u+rwX -- "$to"
  case $path in workspace/*) rm -rf -- "$to" ;; esac
  copy -T --update --remove-destination -- "$from" "$to"
done
`;

/** Gives a job its own copy-on-write view of an install: overlays where the machine has them, or else copies. */
export async function showInstall(
  spec: KeptInstallSpec,
  shell: Confinement,
  { network, signal }: Surroundings,
): Promise<void> {
  const { result, changes } = spec;
  const { workspace = [], home = [] } = contentsOf(result).read() ?? {};
  const paths = [
    ...workspace.map((path) => `workspace/${path}`),
    ...home.map((name) => `home/${name}`),
  ];
  if (paths.length === 0) return;
  const lists = join(changes, 'lists');
  mkdirSync(lists, { recursive: true });
  const mounts = ['--ro-bind', result, result, '--bind', lists, lists, '--'];
  const confinement = { ...shell, prefix: [...shell.prefix.slice(0, -1), ...mounts] };
  const run = async (script: string, args: string[]) => {
    const argv = ['sh', '-euc', script, 'sh', result, ...args];
    const { exitCode, output } = await runCommand(argv, network.enter(confinement), { signal });
    if (exitCode !== 0) throw new Error(`it could not copy the install${lastLineOf(output)}`);
  };

  const list = join(lists, 'views');
  await run(PLACE, [list, ...paths]);
  const views = readFileSync(list, 'utf8').split('\0').filter(Boolean);
  if (views.length === 0) return;
  try {
    await network.namespaces?.mount(views.map((path, at) => overlayOf(path, at, spec, shell)));
  } catch {
    await run(COPY, views);
  }
}

/** What a job writes to its HOME lasts as long as that does, so there the folder is its own upper layer. */
function overlayOf(path: string, at: number, spec: KeptInstallSpec, shell: Confinement): Overlay {
  const [, top, rest = ''] = /^(home|workspace)\/(.*)$/s.exec(path) ?? [];
  const root = top === 'home' ? spec.home : shell.folder;
  const [lower, target] = [join(spec.result, path), join(root, rest)];
  // The mount is made outside the sandbox, where a link could lead anywhere.
  const isPlain = (folder: string) => realpathSync(folder) === folder;
  if (!top || rest.split('/').includes('..') || !isPlain(lower) || !isPlain(target)) {
    throw new Error(`${path} is no plain folder`);
  }
  const work = join(spec.changes, `work-${at}`);
  const upper = top === 'home' ? target : join(spec.changes, `upper-${at}`);
  for (const folder of [work, upper]) mkdirSync(folder, { recursive: true });
  return { lower, upper, work, target };
}
