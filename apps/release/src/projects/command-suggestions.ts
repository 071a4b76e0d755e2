interface Suggestion {
  /** Files that must all exist, each with what its text must match. */
  files: Record<string, RegExp>;
  setup?: string;
  check?: string;
}

const ANY = /(?:)/;
/** `npm init` writes a test script that only fails. */
const TEST_SCRIPT = /"test"\s*:\s*"(?!echo \\"Error: no test specified)/;
const VENV = 'python3 -m venv .venv && .venv/bin/pip install';

const node = (lockFile: string, setup: string, check: string, text = ANY): Suggestion[] => [
  { files: { [lockFile]: text }, setup },
  { files: { [lockFile]: text, 'package.json': TEST_SCRIPT }, check },
];

/** For each of the two commands, the first matching row that has the command wins. */
const SUGGESTIONS: Suggestion[] = [
  { files: { '.ci/run': ANY }, check: '.ci/run' },
  ...node('pnpm-lock.yaml', 'pnpm install --frozen-lockfile', 'pnpm test'),
  ...node('yarn.lock', 'yarn install --immutable', 'yarn test', /^__metadata:/m),
  ...node('yarn.lock', 'yarn install --frozen-lockfile', 'yarn test'),
  ...node('bun.lock', 'bun install --frozen-lockfile', 'bun run test'),
  { files: { 'package-lock.json': ANY }, setup: 'npm ci' },
  { files: { 'package.json': /"(devD|d)ependencies"/ }, setup: 'npm install --no-package-lock' },
  { files: { 'package.json': TEST_SCRIPT }, check: 'npm test' },
  { files: { 'Cargo.toml': ANY }, setup: 'cargo fetch', check: 'cargo test' },
  { files: { 'go.mod': ANY }, setup: 'go mod download', check: 'go test ./...' },
  { files: { 'uv.lock': ANY }, setup: 'uv sync', check: 'uv run pytest' },
  { files: { 'poetry.lock': ANY }, setup: 'poetry install', check: 'poetry run pytest' },
  {
    files: { 'requirements.txt': ANY },
    setup: `${VENV} -r requirements.txt pytest`,
    check: '.venv/bin/python -m pytest',
  },
  {
    files: { 'pyproject.toml': ANY },
    setup: `${VENV} -e . pytest`,
    check: '.venv/bin/python -m pytest',
  },
  { files: { gradlew: ANY }, check: './gradlew check' },
  { files: { 'pom.xml': ANY }, check: 'mvn --batch-mode verify' },
  { files: { Makefile: /^check\s*:(?!=)/m }, check: 'make check' },
  { files: { Makefile: /^test\s*:(?!=)/m }, check: 'make test' },
];

export const MARKER_FILES = SUGGESTIONS.flatMap(({ files }) => Object.keys(files));

/** `texts` holds the contents of the marker files that the repository has. */
export function suggestCommands(texts: Map<string, string>) {
  const fitting = SUGGESTIONS.filter(({ files }) =>
    Object.entries(files).every(([path, pattern]) => {
      const text = texts.get(path);
      return text !== undefined && pattern.test(text);
    }),
  );
  return {
    setupCommand: fitting.find(({ setup }) => setup)?.setup ?? '',
    checkCommand: fitting.find(({ check }) => check)?.check ?? '',
  };
}
