import picomatch from 'picomatch';

/** The files that package managers read, at any depth, since a workspace has many manifests. */
const USUAL_INPUTS = [
  ...[
    'package.json',
    'package-lock.json',
    'npm-shrinkwrap.json',
    '.npmrc',
    'patches/**/*.{patch,diff}',
  ],
  ...['pnpm-lock.yaml', 'pnpm-workspace.yaml', '.pnpmfile.{cjs,mjs}'],
  ...['yarn.lock', '.yarnrc', '.yarnrc.yml', '.yarn/{releases,plugins,patches}/**'],
  ...['bun.lock', 'bun.lockb', 'bunfig.toml'],
  ...['pyproject.toml', 'uv.lock', 'uv.toml', 'poetry.lock', 'poetry.toml', 'Pipfile{,.lock}'],
  ...['{,*-,*_}requirements*.txt', 'requirements/**/*.txt', 'constraints*.txt'],
  ...['Cargo.toml', 'Cargo.lock', '.cargo/config{,.toml}', 'rust-toolchain{,.toml}'],
  ...['go.mod', 'go.sum', 'go.work', 'go.work.sum'],
  ...['pom.xml', 'mvnw', '.mvn/**'],
  ...['Gemfile', 'Gemfile.lock', 'composer.json', 'composer.lock'],
  ...['.nvmrc', '.node-version', '.python-version', '.ruby-version', '.tool-versions'],
  '{,.}mise.toml',
].map((glob) => `**/${glob}`);

/** Returns a test for whether a path is an input of the install. No globs mean the usual inputs. */
export function installInputMatcher(globs: string[]): (path: string) => boolean {
  const matches =
    globs.length > 0
      ? picomatch(
          globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
          { dot: true },
        )
      : picomatch(USUAL_INPUTS, { dot: true, ignore: '**/node_modules/**' });
  return (path) => matches(path);
}
