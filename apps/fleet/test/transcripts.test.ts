import { randomUUID } from 'node:crypto';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { eventually, freeAddress, openTestbed, person, runnerCaller, until } from '#testing';
import { start } from '../src/main.js';

const MIB = 1024 * 1024;
const runner = runnerCaller();
const viewer = person('viewer', 'A');
const attempts = new Map();

let testbed;
let writer;
let reader;
beforeAll(async () => {
  testbed = await openTestbed({ YARDMASTER_ACTIVITY_REST_MS: '1' });
  await testbed.fake([
    QueueServiceDefinition,
    { getAttempt: ({ attempt }) => attempts.get(attempt) },
  ]);
  // Readers are on another replica than the writer.
  const address = await freeAddress();
  await Promise.all([
    testbed.start(start),
    testbed.start(start, { YARDMASTER_FLEET_LISTEN: address }),
  ]);
  writer = testbed.client(TranscriptServiceDefinition, runner);
  reader = testbed.client(TranscriptServiceDefinition, viewer, address);
});
afterAll(() => testbed.close());

function newAttempt(fields = {}) {
  const defaults = { number: 1, job: randomUUID(), card: 'A-1', runner: runner.id };
  const attempt = { ...defaults, ...fields, id: randomUUID() };
  attempts.set(attempt.id, attempt);
  return attempt;
}

const append = ({ id }, from, ...texts) =>
  writer.appendTranscript({
    attempt: id,
    events: texts.map((output, at) => ({ sequence: from + at, output })),
  });
const textOf = ({ output, notice }) => output ?? `[${notice}]`;

async function pages({ card, job }, cursor = '', client = reader) {
  const all = [];
  for await (const page of client.readTranscript({ card, job, cursor })) all.push(page);
  return all;
}
const read = async (attempt, cursor?) =>
  (await pages(attempt, cursor)).flatMap(({ events }) => events.map(textOf));

function follow({ card, job }) {
  const leave = new AbortController();
  const seen = [];
  const stream = reader.readTranscript({ card, job, follow: true }, { signal: leave.signal });
  const ended = (async () => {
    for await (const { events } of stream) seen.push(...events.map(textOf));
  })();
  return { seen, leave: () => (leave.abort(), ended) };
}

describe('appending', () => {
  it('passes over repeats and overlaps, also when they come at once', async () => {
    const attempt = newAttempt();
    await Promise.all([append(attempt, 1, 'a', 'b'), append(attempt, 1, 'a', 'b')]);
    await append(attempt, 2, 'b', 'c');
    await append(attempt, 1, 'a');
    expect(await read(attempt)).toEqual(['a', 'b', 'c']);
  });

  it("refuses another runner's attempt, events out of order, and too much at once", async () => {
    const attempt = newAttempt();
    await expect(append(newAttempt({ runner: 'other' }), 1, 'a')).rejects.toMatchObject({
      code: 'PERMISSION_DENIED',
    });
    await expect(append(attempt, 0, 'a')).rejects.toMatchObject({ reason: 'SEQUENCE' });
    await expect(append(attempt, 1, 'x'.repeat(MIB))).rejects.toMatchObject({ reason: 'LIMIT' });
    expect(await read(attempt)).toEqual([]);
  });

  it("keeps a lost attempt's late events apart from its successor's", async () => {
    const lost = newAttempt();
    const live = newAttempt({ job: lost.job, number: 2 });
    const again = '[The job lost its runner and started again, as attempt 2.]';
    const { seen, leave } = follow(lost);
    await append(lost, 1, 'old 1');
    await append(live, 1, 'new 1');
    await until(() => seen.includes('new 1'));
    await append(lost, 2, 'old 2');
    await append(live, 2, 'new 2');
    await eventually(() => expect(seen).toEqual(['old 1', again, 'new 1', 'new 2']));
    await leave();
    expect(await read(lost)).toEqual(['old 1', 'old 2', again, 'new 1', 'new 2']);
  });

  it('cuts at 100 MiB with one notice, and serves that in small responses', async () => {
    const attempt = newAttempt();
    const text = 'x'.repeat(MIB - 100);
    for (let sequence = 1; sequence <= 103; sequence++) await append(attempt, sequence, text);
    const kept = [];
    for await (const { events } of reader.readTranscript(attempt)) {
      expect(events.length).toBeLessThanOrEqual(2);
      kept.push(...events.map(({ sequence, notice }) => notice ?? sequence));
    }
    expect(kept.slice(98)).toEqual([99, 100, expect.stringMatching(/limit of 100 MiB/)]);
  });
});

describe('reading', () => {
  it('goes on from a cursor, and refuses one that it did not give', async () => {
    const attempt = newAttempt();
    await append(attempt, 1, 'a');
    const [{ cursor }] = await pages(attempt);
    await append(attempt, 2, 'b');
    expect(await read(attempt, cursor)).toEqual(['b']);
    for (const wrong of ['next', '9999999999-1']) {
      await expect(read(attempt, wrong)).rejects.toMatchObject({ reason: 'CURSOR' });
    }
  });

  it('follows a job from before its first event', async () => {
    const attempt = newAttempt();
    const { seen, leave } = follow(attempt);
    for (const [at, text] of ['a', 'b', 'c'].entries()) {
      await append(attempt, at + 1, text);
      await until(() => seen.includes(text));
    }
    await leave();
    expect(seen).toEqual(['a', 'b', 'c']);
  });

  it("serves no other card's job, and nobody outside the project", async () => {
    const secret = newAttempt({ card: 'B-1' });
    await append(secret, 1, 'secret');
    expect(await read({ card: 'A-1', job: secret.job })).toEqual([]);
    await expect(read(secret)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(pages(secret, '', writer)).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
  });
});

it('drops what is too old and the oldest beyond the total, and says so in their place', async () => {
  const [aged, oldest, newer, newest] = [1, 2, 3, 4].map(() => newAttempt());
  const text = 'x'.repeat(400_000);
  for (const attempt of [aged, oldest, newer, newest]) await append(attempt, 1, text);
  await testbed.query(
    `UPDATE fleet.transcript SET written_at = now() - interval '91 days' WHERE job = $1`,
    [aged.job],
  );
  const sweeper = await testbed.start(start, {
    YARDMASTER_FLEET_LISTEN: await freeAddress(),
    YARDMASTER_TRANSCRIPT_TOTAL_MIB: '1',
  });
  await sweeper.stop();
  expect(await read(aged)).toEqual([expect.stringMatching(/dropped after 90 days/)]);
  expect(await read(oldest)).toEqual([expect.stringMatching(/within 1 MiB/)]);
  expect([...(await read(newer)), ...(await read(newest))]).toEqual([text, text]);
});

it("says what a project's rounds are doing: the open tool call, else the last line", async () => {
  const [talker, worker, foreign] = [newAttempt(), newAttempt(), newAttempt({ card: 'AB-1' })];
  await append(talker, 1, 'first\nsec', 'ond\n\n');
  await append(foreign, 1, 'hidden');
  const jobs = [talker.job, worker.job, foreign.job];
  const stream = reader.watchActivity({ project: 'A', jobs });
  const next = async () => (await stream.next()).value.activities;
  expect(await next()).toMatchObject([{ job: talker.job, kind: 'output', text: 'second' }]);

  let sequence = 0;
  const after = async (event) => {
    await writer.appendTranscript({
      attempt: worker.id,
      events: [{ ...event, sequence: ++sequence }],
    });
    return (await next()).map(({ text }) => text);
  };
  expect(await after({ toolCall: { id: '1', title: 'npm test' } })).toEqual(['npm test']);
  expect(await after({ toolCall: { id: '1', status: 'in_progress' } })).toEqual(['npm test']);
  expect(await after({ agentText: 'Waiting.' })).toEqual(['npm test']);
  expect(await after({ toolCall: { id: '1', status: 'completed' } })).toEqual(['npm test']);
  expect(await after({ agentText: '🎉'.repeat(400) })).toEqual(['🎉'.repeat(300)]);
  await stream.return();
});
