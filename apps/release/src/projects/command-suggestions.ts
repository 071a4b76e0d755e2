import { NODE_FILES, nodeCommands } from './node-commands.js';
import { PYTHON_FILES, pythonCommands } from './python-commands.js';
import type { Suggester } from './suggester.js';

/** Cargo reads no manifest whose targets lack their files, so a copy gets an empty library in their place. */
const CARGO_FETCH = [
  'copy=$(mktemp -d) && cp -R . "$copy" && cd "$copy"',
  `find . -name Cargo.toml -exec sh -c 'mkdir -p "\${0%/*}/src" && touch "\${0%/*}/src/lib.rs"' {} ';'`,
  `find . -name Cargo.toml -exec sed -i.old -E 's/^\\[\\[(bin|bench|test|example)]]/[[package.metadata.\\1]]/; /^default-run/d' {} +`,
  'cargo fetch',
].join('\n');

const cargo: Suggester = (has) =>
  has('Cargo.toml') && { install: CARGO_FETCH, check: 'cargo test' };

const go: Suggester = (has) =>
  has('go.mod') && {
    install: has('vendor/modules.txt') ? '' : 'go mod download',
    check: 'go test ./...',
  };

const maven: Suggester = (has) => {
  const mvn = `${has('mvnw') ? './mvnw' : 'mvn'} --batch-mode`;
  // A module cannot find its siblings until they are built, which the check does.
  const lenient = has('pom.xml', /<module>/) ? ' --fail-never' : '';
  return (
    has('pom.xml') && { install: `${mvn}${lenient} dependency:go-offline`, check: `${mvn} verify` }
  );
};

const SUGGESTERS: Suggester[] = [
  (has) => has('.ci/run') && { check: '.ci/run' },
  nodeCommands,
  cargo,
  go,
  pythonCommands,
  (has) => has('gradlew') && { check: './gradlew check' },
  maven,
  (has) => has('Makefile', /^check\s*:(?!=)/m) && { check: 'make check' },
  (has) => has('Makefile', /^test\s*:(?!=)/m) && { check: 'make test' },
];

export const MARKER_FILES = [
  ...NODE_FILES,
  ...PYTHON_FILES,
  ...['.ci/run', 'Cargo.toml', 'go.mod', 'vendor/modules.txt'],
  ...['gradlew', 'mvnw', 'pom.xml', 'Makefile'],
];

/**
 * `texts` holds the contents of the marker files that the repository has. The first suggestion with
 * a check gives that. Set-up finishes what an install began, so those two come from one suggestion.
 */
export function suggestCommands(texts: Map<string, string>) {
  const has = (path: string, pattern = /(?:)/) =>
    texts.has(path) && pattern.test(texts.get(path) ?? '');
  const fitting = SUGGESTERS.flatMap((suggest) => suggest(has) || []);
  const preparing = fitting.find(({ install, setup }) => install || setup);
  return {
    installCommand: preparing?.install ?? '',
    setupCommand: preparing?.setup ?? '',
    checkCommand: fitting.find(({ check }) => check)?.check ?? '',
  };
}
