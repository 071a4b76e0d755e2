import type { Has, Suggester } from './suggester.js';

export const NODE_FILES = [
  ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'binding.gyp'],
  ...['pnpm-lock.yaml', 'pnpm-workspace.yaml', 'yarn.lock', 'bun.lock'],
];

/** `npm init` writes a test script that only fails. */
const TEST_SCRIPT = /"test"\s*:\s*"(?!echo \\"Error: no test specified)/;
const OWN_SCRIPT = /"((pre|post)?(install|prepare)|prepublish)"\s*:\s*"(?![\d^~*])/;
const LOCAL_DEPENDENCY = /:\s*"(file:|portal:)/;

interface Manager {
  install: string;
  /** The install of a package whose own scripts and bins need its sources. */
  withoutSources?: string;
  /** Runs those scripts and links those bins. It finds the dependencies in place. Unset, `install`. */
  finish?: string;
  test: string;
}

const NPM_INSTALL = 'npm install --no-audit --no-fund';
/** Left alone, pnpm puts its store in the checkout, which is on another mount than the home folder. */
const PNPM_STORE = 'pnpm config set --global store-dir ~/.pnpm-store';

function managerOf(has: Has): Manager | undefined {
  if (has('pnpm-lock.yaml')) {
    const finish = 'pnpm install --frozen-lockfile';
    const [install, withoutSources] = [`${PNPM_STORE}\n${finish}`, `${PNPM_STORE}\npnpm fetch`];
    return { install, withoutSources, finish, test: 'pnpm test' };
  }
  if (has('yarn.lock', /^__metadata:/m))
    return { install: 'yarn install --immutable', test: 'yarn test' };
  if (has('yarn.lock')) {
    // Without --check-files, Yarn 1 finds itself up to date and links no workspace's bins.
    const install = 'yarn install --frozen-lockfile';
    return { install, finish: `${install} --check-files`, test: 'yarn test' };
  }
  if (has('bun.lock')) {
    const install = 'bun install --frozen-lockfile';
    return { install, withoutSources: `${install} --ignore-scripts`, test: 'bun run test' };
  }
  if (has('package-lock.json') || has('npm-shrinkwrap.json')) {
    return { install: 'npm ci', finish: `${NPM_INSTALL} --no-save`, test: 'npm test' };
  }
  if (!has('package.json', /"(devDependencies|dependencies|workspaces)"/)) return undefined;
  return { install: `${NPM_INSTALL} --no-package-lock`, test: 'npm test' };
}

export const nodeCommands: Suggester = (has) => {
  const manager = managerOf(has);
  const check = has('package.json', TEST_SCRIPT) ? (manager?.test ?? 'npm test') : '';
  if (!manager) return { check };
  const { install, withoutSources, finish = install } = manager;
  // A local package or a native module is built from the sources, so nothing can be done ahead.
  if (has('package.json', LOCAL_DEPENDENCY) || has('binding.gyp')) return { setup: install, check };

  const hasWorkspaces = has('package.json', /"workspaces"\s*:/);
  const isWorkspace = hasWorkspaces || has('pnpm-workspace.yaml', /^packages\s*:/m);
  if (!isWorkspace && !has('package.json', OWN_SCRIPT)) return { install, check };
  // Unlike --ignore-scripts, this leaves the dependencies' builds in the result that runners keep.
  const dropScripts = `npm pkg delete scripts${hasWorkspaces ? ' --workspaces --include-workspace-root' : ''}`;
  return { install: withoutSources ?? `${dropScripts}\n${install}`, setup: finish, check };
};
