// Jest loads its global set-up without a transform, so the files in this folder are JavaScript.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const BOOTSTRAP = fileURLToPath(new URL('../bootstrap.js', import.meta.url));

/**
 * Gives the integration tests the built product, their programs, and a Postgres and a NATS.
 * @param {{ testPathPatterns: { isSet(): boolean } }} run
 */
export default async function setUp({ testPathPatterns }) {
  // Under Nx, the test target's own dependencies have built what it needs.
  if (!process.env.NX_TASK_TARGET_PROJECT) {
    execFileSync(process.execPath, [BOOTSTRAP], { stdio: 'inherit' });
  }
  // These import the built product.
  const { providePrograms } = await import('./programs.js');
  const { startServers } = await import('./servers.js');
  await providePrograms({ mayInstall: !testPathPatterns.isSet() });
  await startServers();
}
