import { execa } from 'execa';
import { delimiter, dirname } from 'node:path';
import which from 'which';
import { ensureProgram, findProgram } from '#embedded';

/** Debian's packages that only some tests need, each with a way to find its program. */
const PACKAGES = {
  chromium: () => findProgram('chromium'),
  ffmpeg: () => findProgram('ffmpeg'),
  'git-lfs': () => which.sync('git-lfs', { nothrow: true }),
  'openssh-client': () => which.sync('ssh-keygen', { nothrow: true }),
  'tesseract-ocr': () => which.sync('tesseract', { nothrow: true }),
};

const missingPackages = () =>
  Object.entries(PACKAGES).flatMap(([name, find]) => (find() ? [] : [name]));

/**
 * Fetches the product's own programs into its cache. System packages are installed only if
 * `mayInstall` is set, so that running a few tests never changes the machine for the sake of others.
 * @param {{ mayInstall: boolean }} options
 */
export async function providePrograms({ mayInstall }) {
  const linux = process.platform === 'linux';
  for (const name of /** @type {const} */ (['postgres', 'nats-server', 'git', 'tmux', 'bwrap'])) {
    if (linux || name !== 'bwrap') await ensureProgram(name, { progress: console.error });
  }

  // Tests and the scripts in them run git by its name.
  const git = findProgram('git');
  if (git?.cacheFolder) process.env.PATH += delimiter + dirname(git.path);

  if (mayInstall && linux && process.getuid?.() === 0 && missingPackages().length > 0) {
    console.error(`Installing ${missingPackages().join(', ')} for the tests`);
    const apt = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' }, reject: false });
    await apt`apt-get update`;
    await apt`apt-get install --yes --no-install-recommends ${missingPackages()}`;
  }
  for (const name of missingPackages()) {
    console.error(`The tests that need ${name} will fail until you install it.`);
  }
}
