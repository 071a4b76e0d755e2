import { randomUUID } from 'node:crypto';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { Cipher } from '#identity';
import { noSuchProject } from '#service';
import { openTestbed, person, runnerCaller } from '#testing';
import { start } from '../src/main.js';

const VALUE = 'a-value-of-some-length';
const runner = runnerCaller();
const attempts = new Map();

let testbed;
let owner;
beforeAll(async () => {
  testbed = await openTestbed();
  await testbed.fake([
    QueueServiceDefinition,
    { getAttempt: ({ attempt }) => attempts.get(attempt) },
  ]);
  const getProject = ({ project }) => {
    if (project === 'NONE') throw noSuchProject(project);
    return { key: project };
  };
  await testbed.fake([ProjectServiceDefinition, { getProject }]);
  await testbed.start(start);
  owner = as(person('owner'));
});
afterAll(() => testbed.close());

const as = (caller) => testbed.client(SecretServiceDefinition, caller);
const set = (fields, client = owner) =>
  client.setSecret({ project: 'A', name: 'TOKEN', value: VALUE, jobs: ['work'], ...fields });

async function variablesFor(fields, client = as(runner)) {
  const attempt = randomUUID();
  attempts.set(attempt, { project: 'A', kind: 'work', runner: runner.id, live: true, ...fields });
  return (await client.getAttemptSecrets({ attempt })).variables;
}

test('a job gets the secrets of its project and kind, as they were last set', async () => {
  await set({ project: 'B', jobs: ['work', 'check'] });
  await set({ project: 'B', name: 'OTHER', jobs: ['review'] });
  await set({ project: 'B', value: 'the-second-value', jobs: [] });
  expect(await variablesFor({ project: 'B', kind: 'check' })).toEqual({
    TOKEN: 'the-second-value',
  });
  expect(await variablesFor({ project: 'B', kind: 'read' })).toEqual({});
  expect(await variablesFor({ project: 'C' })).toEqual({});
  await owner.removeSecret({ project: 'B', name: 'TOKEN' });
  expect(await variablesFor({ project: 'B' })).toEqual({});
  await expect(owner.removeSecret({ project: 'B', name: 'TOKEN' })).rejects.toThrow(/no secret/);
});

test('the install gets only its own secrets', async () => {
  const kinds = { OWN: ['install'], BOTH: ['check', 'work'], WORK: ['work'], CHECK: ['check'] };
  for (const [name, jobs] of Object.entries(kinds)) await set({ project: 'I', name, jobs });
  const attempt = randomUUID();
  attempts.set(attempt, { project: 'I', kind: 'check', runner: runner.id, live: true });
  expect(await as(runner).getAttemptSecrets({ attempt })).toEqual({
    variables: { BOTH: VALUE, CHECK: VALUE },
    installVariables: { OWN: VALUE },
  });
});

test('a secret is replaced only by somebody who has seen it as it is', async () => {
  const { setTime } = await set({ project: 'F', onlyNew: true });
  const other = { project: 'F', value: 'the-other-value', jobs: ['check'] };
  await expect(set({ ...other, onlyNew: true })).rejects.toMatchObject({ reason: 'SECRET_EXISTS' });
  expect(await variablesFor({ project: 'F' })).toEqual({ TOKEN: VALUE });
  await set({ ...other, replaces: setTime });
  await expect(set({ project: 'F', replaces: setTime })).rejects.toMatchObject({
    reason: 'STALE_VERSION',
  });
});

test.each([
  [`${VALUE}\n`, VALUE],
  [`\uFEFF\r\n${VALUE}\r\n\r\n`, VALUE],
  [` ${VALUE} `, ` ${VALUE} `],
  [`${VALUE}\n${VALUE}\n`, `${VALUE}\n${VALUE}\n`],
])('%j is given to a job as %j', async (value, given) => {
  await set({ project: 'E', value });
  expect(await variablesFor({ project: 'E' })).toEqual({ TOKEN: given });
});

test('only the runner of a live attempt reads a value, and only an owner writes one', async () => {
  const said = [await set({}), await owner.listSecrets({ project: 'A' })];
  expect(JSON.stringify(said)).not.toContain(VALUE);
  await expect(variablesFor({ live: false })).rejects.toThrow(/no live attempt/);
  await expect(variablesFor({ runner: 'another' })).rejects.toThrow(/no live attempt/);
  await expect(variablesFor({}, owner)).rejects.toThrow(/A person cannot/);
  const approver = as(person('approver'));
  await expect(set({}, approver)).rejects.toThrow(/role owner/);
  await expect(approver.removeSecret({ project: 'A', name: 'TOKEN' })).rejects.toThrow(/owner/);
});

test.each([
  [{ name: 'LD_PRELOAD' }, /how programs start/],
  [{ name: 'PATH' }, /runner's to set/],
  [{ name: 'YARDMASTER_MCP_URL' }, /runner's to set/],
  [{ name: 'ANTHROPIC_BASE_URL' }, /agent programs/],
  [{ name: 'https_proxy' }, /capital letters/],
  [{ name: 'A=B' }, /capital letters/],
  [{ value: '  short \n' }, /cannot be masked/],
  [{ value: `${VALUE}\0` }, /not text/],
  [{ jobs: ['cleanup'] }, /choose among work/],
  [{ name: 'NEW', jobs: [] }, /needs the kinds/],
  [{ project: 'NONE' }, /no project/],
])('%j is refused', (fields, sentence) => expect(set(fields)).rejects.toThrow(sentence));

test('the limits hold, also against calls made at once', async () => {
  await expect(set({ value: 'é'.repeat(8193) })).rejects.toThrow(/16 KiB/);
  const names = Array.from({ length: 53 }, (_, at) => `S${at}`);
  await Promise.allSettled(names.map((name) => set({ project: 'D', name })));
  const { secrets } = await owner.listSecrets({ project: 'D' });
  expect(secrets).toHaveLength(50);
  await expect(set({ project: 'D' })).rejects.toThrow(/limit of 50/);
  await set({ project: 'D', name: secrets[0].name });
});

test('a value decrypts only with its key, and in its place', () => {
  const cipher = new Cipher('k'.repeat(32));
  const sealed = cipher.encrypt(VALUE, 'here');
  expect(sealed.includes(VALUE)).toBe(false);
  expect(cipher.decrypt(sealed, 'here')).toBe(VALUE);
  expect(() => cipher.decrypt(sealed, 'there')).toThrow();
  expect(() => new Cipher('j'.repeat(32)).decrypt(sealed, 'here')).toThrow();
});
