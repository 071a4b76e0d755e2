import { execa } from 'execa';
import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '#installation';
import { SERVICES } from '../../libs/client/src/services.js';

it('is current, and has a comment for every public RPC', async () => {
  await execa(process.execPath, [packagePath('tools/api/reference.js'), '--check']);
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
