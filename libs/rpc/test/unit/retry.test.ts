import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import { resumable, withRetries } from '#rpc';

const outage = new Refusal('UNAVAILABLE', 'UNREACHABLE', 'It is down.');

/** Makes a call to a peer that fails once, and returns the requests that reached it. */
async function attemptsOf(service, name, failure, request = {}) {
  const seen = [];
  const peer = async (each) => {
    if (seen.push(each) === 1) throw failure;
  };
  const client = withRetries(service, { [name]: peer }, 1);
  await client[name](request).catch(() => undefined);
  return seen;
}

it('repeats a read, and a change under one request id', async () => {
  expect(await attemptsOf(CardServiceDefinition, 'getCard', outage)).toHaveLength(2);
  const [first, second] = await attemptsOf(CardServiceDefinition, 'createCard', outage);
  expect(first.requestId).toHaveLength(36);
  expect(second).toEqual(first);
  const own = { requestId: 'mine' };
  expect(await attemptsOf(CardServiceDefinition, 'createCard', outage, own)).toEqual([own, own]);
});

it('repeats neither a refusal nor a change that takes no request id', async () => {
  const refusal = new Refusal('NOT_FOUND', 'NO_CARD', 'There is none.');
  expect(await attemptsOf(CardServiceDefinition, 'getCard', refusal)).toHaveLength(1);
  const { getCard } = CardServiceDefinition.methods;
  const unmarked = { methods: { change: { ...getCard, options: {} } } };
  expect(await attemptsOf(unmarked, 'change', outage)).toHaveLength(1);
});

it('opens a stream again no sooner than a rate limit allows', async () => {
  const opened = [];
  async function* open() {
    if (opened.push(performance.now()) > 1) yield 'in';
    throw new Refusal('RESOURCE_EXHAUSTED', 'RATE_LIMIT', 'Wait.', 0.4);
  }
  await resumable(open, String).next();
  expect(opened[1] - opened[0]).toBeGreaterThanOrEqual(400);
});
