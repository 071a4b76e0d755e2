import { MARKER_FILES, suggestCommands } from '../../src/projects/command-suggestions.js';

/** Only the marker files are read from a repository, so only they are passed on. */
const suggest = (files) =>
  Object.values(
    suggestCommands(new Map(Object.entries(files).filter(([path]) => MARKER_FILES.includes(path)))),
  );
const manifest = (fields = {}, scripts = {}) => ({
  'package.json': JSON.stringify({ ...fields, scripts: { test: 'jest', ...scripts } }),
});
const has = (text) => expect.stringContaining(text);
const NPM = { 'package-lock.json': '' };
const NPM_FINISH = 'npm install --no-audit --no-fund --no-save';
const WORKSPACES = manifest({ workspaces: ['packages/*'] });
const PYTEST = '.venv/bin/python -m pytest';

it.each([
  ['nothing', manifest({}, { test: 'echo "Error: no test specified" && exit 1' }), '', '', ''],
  ['npm', { ...manifest(), ...NPM }, 'npm ci', '', 'npm test'],
  [
    'a dependency called install',
    { ...manifest({ dependencies: { install: '^1' } }), ...NPM },
    'npm ci',
    '',
    'npm test',
  ],
  [
    'npm with no lock file',
    manifest({ dependencies: {} }),
    has('--no-package-lock'),
    '',
    'npm test',
  ],
  [
    'an own script',
    { ...manifest({}, { prepare: 'husky' }), ...NPM },
    'npm pkg delete scripts\nnpm ci',
    NPM_FINISH,
    'npm test',
  ],
  [
    'npm workspaces',
    { ...WORKSPACES, ...NPM },
    has('scripts --workspaces'),
    NPM_FINISH,
    'npm test',
  ],
  [
    'a local package',
    { ...manifest({ dependencies: { a: 'file:a.tgz' } }), ...NPM },
    '',
    'npm ci',
    'npm test',
  ],
  [
    'pnpm',
    { ...manifest(), 'pnpm-lock.yaml': '' },
    has('pnpm install --frozen-lockfile'),
    '',
    'pnpm test',
  ],
  [
    'a pnpm workspace',
    { ...manifest(), 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': 'packages:\r\n- a' },
    has('pnpm fetch'),
    'pnpm install --frozen-lockfile',
    'pnpm test',
  ],
  [
    'Yarn 1 workspaces',
    { ...WORKSPACES, 'yarn.lock': '' },
    has('--frozen-lockfile'),
    has('--check-files'),
    'yarn test',
  ],
  ['Cargo', { 'Cargo.toml': '' }, has('cargo fetch'), '', 'cargo test'],
  ['Go', { 'go.mod': '' }, 'go mod download', '', 'go test ./...'],
  [
    'uv',
    { 'pyproject.toml': 'dev = ["pytest>=8"]', 'uv.lock': '' },
    'uv sync --frozen --no-install-workspace',
    'uv sync --frozen',
    'uv run pytest',
  ],
  [
    'uv with a local source',
    { 'pyproject.toml': '[tool.uv.sources]\na = { path = "a" }', 'uv.lock': '' },
    '',
    'uv sync --frozen',
    'uv run --with pytest pytest',
  ],
  ['requirements', { 'requirements.txt': 'flask' }, has('-r requirements.txt'), '', PYTEST],
  [
    'a local requirement',
    { 'requirements.txt': 'flask\n-e .' },
    '',
    has('-r requirements.txt'),
    PYTEST,
  ],
  [
    'pyproject.toml',
    { 'pyproject.toml': '' },
    has('tomllib'),
    '.venv/bin/pip install -e .',
    PYTEST,
  ],
  [
    'Maven modules',
    { 'pom.xml': '<module>a</module>', mvnw: '' },
    has('--fail-never'),
    '',
    './mvnw --batch-mode verify',
  ],
  ['two ecosystems', { ...manifest(), ...NPM, 'uv.lock': '' }, 'npm ci', '', 'npm test'],
  ['make', { Makefile: 'all:\ntest: all\n' }, '', '', 'make test'],
])('suggests the install, set-up and check for %s', (_, files, ...commands) => {
  expect(suggest(files)).toEqual(commands);
});
