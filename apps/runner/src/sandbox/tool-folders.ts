import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';

/**
 * What programs need beside their `bin` folder. The folder above is not shown whole, because it
 * may be `~/.cargo` or `~/.local`, which hold logins too. A git that was fetched lies in `usr`.
 */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'usr'];

/** What they need further, if the folder above has this entry. `etc` as a whole holds passwords. */
const BESIDE_MARK = {
  'pyvenv.cfg': ['pyvenv.cfg'],
  'conda-meta': ['bin', 'share', 'ssl', '*-conda-linux-gnu'],
  Cellar: ['Cellar', 'opt', 'share', 'etc/ca-certificates', 'etc/openssl@3/cert.pem'],
};

/** Files among installed tools that exist to configure a registry, and so to hold its token. */
const CONFIGURATION = /\/(\.?npmrc|\.?bunfig\.toml|pip\.conf|\.env)$/;
const URL_WITH_LOGIN = /:\/\/(?!git@)[^\s/"']+@/;

/** A folder into which a package manager installs tools. */
interface Store {
  paths: string[];
  /** Files in it that may hold a login, such as the record of the index that a tool came from. */
  suspects?: string[];
  /** Each folder in it is a Python virtualenv. */
  virtualenvs?: boolean;
}

/** The folder that a variable names, or else the usual one. */
const named = (variable: string, ...usual: string[]) => process.env[variable] || join(...usual);
const dataHome = () => named('XDG_DATA_HOME', homedir(), '.local/share');

export const uvPythons = () => named('UV_PYTHON_INSTALL_DIR', dataHome(), 'uv/python');
export const miseData = () => named('MISE_DATA_DIR', dataHome(), 'mise');
export const miseInstalls = () => named('MISE_INSTALLS_DIR', miseData(), 'installs');

/** These name a manager's subfolders, because uv, for one, keeps its credentials beside them. */
function stores(): Store[] {
  const pipx = [named('PIPX_HOME', dataHome(), 'pipx'), join(homedir(), '.local/pipx')];
  const bun = named('BUN_INSTALL', homedir(), '.bun');
  const pnpm = named('PNPM_HOME', dataHome(), 'pnpm');
  const ofNode = [
    '.npmrc',
    'bunfig.toml',
    '.bunfig.toml',
    '.env',
    'package.json',
    '*.lock',
    '*.yaml',
  ];
  const ofPython = ['*/uv-receipt.toml', '*/pipx_metadata.json', '*/pip.conf'];
  return [
    {
      paths: [named('UV_TOOL_DIR', dataHome(), 'uv/tools'), ...within(pipx, ['venvs'])],
      suspects: ofPython,
      virtualenvs: true,
    },
    { paths: [uvPythons(), ...within(pipx, ['shared', 'py'])] },
    { paths: [named('BUN_INSTALL_GLOBAL_DIR', bun, 'install/global')], suspects: ofNode },
    {
      paths: within([pnpm], ['global']),
      suspects: ofNode.flatMap((it) => [`*/${it}`, `*/*/${it}`]),
    },
    { paths: within([pnpm], ['.tools', 'nodejs', 'store/*/links']) },
    {
      paths: [miseInstalls()],
      suspects: ['node/*/etc/npmrc', ...ofPython.map((it) => `*/*/${it}`)],
    },
    { paths: within([miseData()], ['plugins', 'shims']) },
    { paths: [join(named('SDKMAN_DIR', homedir(), '.sdkman'), 'candidates')] },
  ];
}

/** The paths, as tools spell them, that the programs in these `bin` folders need. */
export function toolFolders(bins: string[]): string[] {
  const all = stores();
  const targets = bins.filter((bin) => !bin.startsWith('/usr/')).flatMap(linkTargetsIn);
  // A link is followed only into an installed package. Any other may lead into private files.
  const modules = targets.flatMap((target) => /^.*?\/node_modules(?=\/)/.exec(target) ?? []);
  const stored = all.flatMap(({ paths, virtualenvs }) =>
    virtualenvs ? within(paths, ['*/bin']) : [],
  );
  const virtualenvs = [...new Set([...bins, ...stored, ...targets.map(dirname)])].filter((bin) =>
    existsSync(join(bin, '../pyvenv.cfg')),
  );
  return [
    ...all.flatMap(({ paths }) => paths),
    ...modules,
    ...[...new Set([...bins, ...virtualenvs, ...virtualenvs.flatMap(pythonOf)])].flatMap(withNeeds),
  ];
}

/** The files among the tools that hold a login. */
export function loginsAmongTools(): string[] {
  return stores()
    .flatMap(({ paths, suspects = [] }) => within(paths, suspects))
    .filter(
      (path) => CONFIGURATION.test(path) || URL_WITH_LOGIN.test(attempt(readText, path) ?? ''),
    );
}

function withNeeds(bin: string): string[] {
  const prefix = dirname(bin);
  if (prefix === homedir() || prefix === attempt(realpathSync, homedir())) return [bin];
  const further = Object.entries(BESIDE_MARK).flatMap(([mark, needs]) =>
    existsSync(join(prefix, mark)) ? needs : [],
  );
  return [bin, ...within([prefix], [...BESIDE_BIN, ...further])];
}

/** The `bin` folders through which a virtualenv's links lead to its interpreter. */
function pythonOf(bin: string): string[] {
  const hops = [join(bin, 'python')];
  if (!existsSync(join(bin, 'python'))) return [];
  for (const hop of hops) hops.push(...targetOf(hop).filter((next) => !hops.includes(next)));
  return hops.map(dirname);
}

const linkTargetsIn = (bin: string) => within([bin], ['*']).flatMap(targetOf);

function targetOf(link: string): string[] {
  const target = attempt<string>(readlinkSync, link);
  return target ? [resolve(dirname(link), target)] : [];
}

/** The existing paths below these folders that fit a pattern, whose segments may begin with `*`. */
export function within(folders: string[], patterns: string[]): string[] {
  const step = (paths: string[], segment: string) =>
    paths.flatMap((path) => {
      if (!segment.startsWith('*')) return join(path, segment);
      const names = attempt<string[]>(readdirSync, path) ?? [];
      return names
        .filter((name) => name.endsWith(segment.slice(1)))
        .map((name) => join(path, name));
    });
  const present = folders.filter((folder) => isAbsolute(folder) && existsSync(folder));
  return patterns.flatMap((it) => it.split('/').reduce(step, present)).filter(existsSync);
}

const readText = (path: string) => readFileSync(path, 'utf8');

/** What this user cannot read is of no use to a job either. */
function attempt<T = string>(read: (path: string) => T, path: string): T | undefined {
  try {
    return read(path);
  } catch {
    return undefined;
  }
}
