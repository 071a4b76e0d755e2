import { execa } from 'execa';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { proxyVariables } from '#company-proxy';

const TIMEOUT_MS = 10 * 60_000;

/** The C library must stay the system's own. LLVM and Z3 only serve Postgres's JIT, which is off. */
const UNWANTED_LIBRARIES = /^lib(c6|c-|llvm|z3|.*perl)/;

/**
 * Unpacks a Debian package into `target`, with the libraries that this machine lacks for it.
 * apt keeps its lists in `scratch`, so it needs no root and leaves the system's state alone.
 */
export async function unpackPackage(name: string, target: string, scratch: string) {
  await mkdir(join(scratch, 'lists/partial'), { recursive: true });
  await writeFile(
    join(scratch, 'apt.conf'),
    '#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n' +
      '#clear APT::Update::Post-Invoke-Success;\n',
  );
  const options = [
    `Dir::State::Lists=${join(scratch, 'lists')}`,
    `Dir::Cache=${scratch}`,
    'Dir::Cache::pkgcache=pkgcache.bin',
    'Acquire::Languages=none',
    'Acquire::Retries=2',
  ].flatMap((option) => ['-o', option]);
  const apt = (program: string, ...args: string[]) =>
    run(program, ['-c', 'apt.conf', ...options, ...args], scratch);

  // One broken source among many fails the update, though the package may be in another.
  const updateFailure = await apt('apt-get', 'update').then(
    () => undefined,
    (error: unknown) => error,
  );
  try {
    // A package such as `postgresql` is empty, and depends on the one named for its version.
    const depends = await apt('apt-cache', 'depends', name);
    const main = new RegExp(`Depends: (${name}-\\d+)$`, 'm').exec(depends)?.[1] ?? name;
    const plan = await apt('apt-get', 'install', '--simulate', '--no-install-recommends', main);
    const libraries = (plan.match(/(?<=^Inst )lib\S+/gm) ?? []).filter(
      (library) => !UNWANTED_LIBRARIES.test(library),
    );
    await apt('apt-get', 'download', main, ...libraries);
  } catch (error) {
    throw updateFailure ?? error;
  }

  for (const file of await readdir(scratch)) {
    if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', file, target], scratch);
  }
}

/** Returns standard output, or throws the program's own reason in one line. */
export async function run(program: string, args: string[], cwd: string): Promise<string> {
  const result = await execa(program, args, {
    cwd,
    env: { ...proxyVariables(), LC_ALL: 'C' },
    stdin: 'ignore',
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  const lines = (result.stderr || result.shortMessage || '').split('\n');
  throw new Error(lines.find((line) => line.startsWith('E: '))?.slice(3) ?? lines[0]);
}
