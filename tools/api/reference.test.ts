import { execa } from 'execa';
import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '#installation';
import { SERVICES } from '../../libs/client/src/services.js';

it('is current, and has a comment for every public RPC', async () => {
  const [loader, script] = ['typescript.js', 'api/reference.ts'].map((name) =>
    packagePath('tools', name),
  );
  await execa(process.execPath, ['--import', loader, script, '--check']);
});

it('has the services that the client has', () => {
  const pages = readdirSync(packagePath('docs/reference')).map((name) =>
    readFileSync(packagePath('docs/reference', name), 'utf8'),
  );
  const inClient = Object.values(SERVICES).map(({ name }) => name);
  expect(inClient.sort()).toEqual(
    pages
      .join('')
      .match(/(?<=^## )\w+Service$/gm)
      .sort(),
  );
});
