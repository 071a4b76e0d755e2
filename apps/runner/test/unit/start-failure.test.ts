import { execa } from 'execa';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainStartFailure } from '../../src/sandbox/start-failure.js';

const UID_MAP = 'bwrap: setting up uid map: Permission denied';
const LOOPBACK = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
const NO_NAMESPACE = 'bwrap: No permissions to create new namespace, likely because the kernel';
const NO_SPACE = 'bwrap: Creating new namespace failed: nesting depth exceeded (ENOSPC)';

const UBUNTU = { '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1' };
const FILTERED = { '/proc/self/status': 'Seccomp:\t2' };

const explain = (said, files, bwrap = '/usr/bin/bwrap') =>
  explainStartFailure(said, bwrap, (path) => files[path]);

test.each([
  [UID_MAP, UBUNTU, /AppArmor .*profile yardmaster-bwrap "\/usr\/bin\/bwrap" .*apparmor_parser -r/],
  [LOOPBACK, { ...UBUNTU, ...FILTERED }, /AppArmor/],
  [NO_NAMESPACE, { ...UBUNTU, ...FILTERED }, /system-call filter .*seccomp=unconfined/],
  [UID_MAP, { ...UBUNTU, '/proc/self/attr/current': 'docker-default (enforce)' }, /the container/],
  ["bwrap: Can't mount proc on /newroot/proc: Operation not permitted", {}, /systempaths/],
  [NO_NAMESPACE, { '/proc/sys/kernel/unprivileged_userns_clone': '0' }, /-w kernel\S+clone=1`$/],
  [NO_SPACE, { '/proc/sys/user/max_user_namespaces': '0' }, /-w user.max_user_namespaces=15000`$/],
  [UID_MAP, {}, /denied\); let this user create user namespaces$/],
  ['bwrap: Unknown option --args', UBUNTU, /^[^A]*$/],
])('explains "%s" given %j', (said, files, sentence) => {
  expect(explain(said, files)).toMatch(sentence);
});

test('the commands for a fetched copy name the program behind its script, whatever its path', async () => {
  const cache = realpathSync(mkdtempSync(join(tmpdir(), "it's [a] cache ")));
  for (const [folder, text] of Object.entries({ bin: '#!/bin/sh', 'usr/bin': 'ELF' })) {
    mkdirSync(join(cache, folder), { recursive: true });
    writeFileSync(join(cache, folder, 'bwrap'), text);
  }
  const [, commands] = explain(LOOPBACK, UBUNTU, join(cache, 'bin/bwrap')).split('`');
  rmSync(cache, { recursive: true });
  const sudo = 'sudo() { echo "$@"; cat; }';
  const { stdout } = await execa('sh', ['-c', `${sudo}; ${commands}`], { input: '' });
  const name = `yardmaster-bwrap-${process.getuid()}`;
  const pattern = cache.replace('[a]', '\\[a\\]');
  expect(stdout.split('\n')).toEqual([
    `tee /etc/apparmor.d/${name}`,
    `abi <abi/4.0>, profile ${name} "${pattern}/usr/bin/bwrap" flags=(unconfined) { userns, }`,
    `apparmor_parser -r /etc/apparmor.d/${name}`,
  ]);
});
