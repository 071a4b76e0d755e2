import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { eventually } from '#testing';
import { Rig, succeeds } from './rig.js';

const rig = new Rig();
/** The operator's HOME is a link, as on systems where /home is one. */
let user;

async function put(path, text = 'secret') {
  await mkdir(dirname(join(user, path)), { recursive: true });
  await writeFile(join(user, path), text, { mode: 0o755 });
  return join(user, path);
}

async function link(path, target) {
  await mkdir(dirname(join(user, path)), { recursive: true });
  await symlink(target, join(user, path));
}

const says = (word) => `#!/bin/sh\necho ${word}\n`;

/** A tool whose script names its virtualenv's interpreter, which is a link to the one in `prefix`. */
async function virtualenv(folder, name, prefix) {
  await put(`${prefix}/lib/greeting`, `${name}\n`);
  const script = '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/greeting"';
  await link(`${folder}/bin/python`, await put(`${prefix}/bin/python3`, script));
  await put(`${folder}/pyvenv.cfg`, `home = ${user}/${prefix}/bin`);
  await link(
    `.local/bin/${name}`,
    await put(`${folder}/bin/${name}`, `#!${user}/${folder}/bin/python`),
  );
}

beforeAll(async () => {
  await rig.open();
  user = join(rig.scratch.path, 'me');
  await symlink(rig.userHome, user);
  await virtualenv('.local/share/uv/tools/a', 'by-uv', '.local/share/uv/python/cpython-3.13');
  await virtualenv('.local/pipx/venvs/b', 'by-pipx', 'miniforge');
  await virtualenv('code/app', 'by-hand', 'pythons/3.12');
  await put('.bun/install/global/node_modules/c/cli', says('by-bun'));
  await link('.bun/bin/by-bun', '../install/global/node_modules/c/cli');
  await put('brew/Cellar/d/1/bin/by-brew', says('by-brew'));
  await link('brew/bin/by-brew', '../Cellar/d/1/bin/by-brew');
  await link('.local/bin/by-operator', await put('sdk/tool', says('by-operator')));
  await put('.ssh/id_ed25519');
  const bins = ['.local/bin', '.bun/bin', 'brew/bin'].map((bin) => join(user, bin));
  rig.env = { HOME: user, PATH: [...bins, process.env.PATH].join(delimiter) };
});
afterAll(() => rig.close());

test.each([
  ['~/.ssh', /would give away the login in .*\.ssh/],
  ['~/.ssh/id_ed25519', /would give away the login/],
  ['~/..', /holds the whole home folder/],
])('the runner refuses to show %s', async (path, sentence) => {
  expect((await rig.spawnRunner({ readable: [path] })).said).toMatch(sentence);
});

test('tools in the home folder run, and the logins beside them cannot be read', async () => {
  await rig.startRunner({ readable: ['~/sdk'] });
  const tools = ['by-uv', 'by-pipx', 'by-hand', 'by-bun', 'by-brew', 'by-operator'];
  const paths = [
    await put('.local/share/uv/credentials/credentials.toml'),
    await put('.local/pipx/venvs/b/pipx_metadata.json', '"https://me:secret@index.example"'),
    await put('.bun/install/global/.npmrc'),
    await put('.bunfig.toml'),
    await put('.config/mise/config.toml'),
    await put('brew/etc/npmrc'),
    await put('miniforge/.condarc'),
    await put('code/app/.env'),
    await put('.local/share/uv/tools/a/uv-receipt.toml', 'no secret'),
  ];
  // The runner looks for logins again after a moment, as it must for a tool that is installed later.
  await eventually(async () => {
    const round = rig.card().round(`${tools.join('; ')}; grep -ls secret ${paths.join(' ')}; true`);
    await succeeds(round);
    expect(round.output.trim().split('\n')).toEqual([...tools, paths.at(-1)]);
  });
});
