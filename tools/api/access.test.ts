import { ScalarType } from '@bufbuild/protobuf';
import { MethodOptions_IdempotencyLevel } from '@bufbuild/protobuf/wkt';
import { randomUUID } from 'node:crypto';
import { Refusal } from '#refusal';
import { WHO_MAY_CALL } from './who-may-call.js';
import { openFixture, RPCS } from './fixture.js';

const RANKS = [
  ['outsider', 'viewer', 'member', 'approver', 'owner', 'admin'],
  ['outsiderKey', 'viewerKey', 'key', 'ownerKey'],
];
const DENIED = ['NOT_SIGNED_IN', 'CALLER', 'ADMIN', 'ROLE', 'NO_PROJECT', 'NO_CARD'];
/** These end their caller's token. */
const SIGN_OUTS = ['SignOut', 'LeaveFleet'];
/** The fields, beside those named for it, in which a request can give each kind of id. */
const ALSO_IN = { card: ['parent', 'before', 'dependencies'], project: ['projects'] };
/** Without these, some requests are refused before their id is looked at. */
const REQUIRED = { title: 'A title', role: 'viewer', column: 'to_do', answer: 'Yes' };

const rows = Object.entries(WHO_MAY_CALL).flatMap(([heading, names]) => {
  const callers = heading.split(' ').flatMap((lowest) => {
    const rank = RANKS.find((each) => each.includes(lowest)) ?? [lowest];
    return rank.slice(rank.indexOf(lowest));
  });
  return names.match(/\w+/g).map((name) => ({ name, callers }));
});

let fixture, hidden, other, tokens;
beforeAll(async () => {
  fixture = await openFixture();
  [hidden, other] = await Promise.all([fixture.project('HIDDEN'), fixture.project('OTHER')]);
  tokens = {
    ...hidden.tokens,
    outsider: other.tokens.owner,
    outsiderKey: other.tokens.ownerKey,
    viewer: await fixture.person('HIDDEN', 'viewer'),
    member: await fixture.person('HIDDEN', 'member'),
    approver: await fixture.person('HIDDEN', 'approver'),
    viewerKey: (await fixture.key('HIDDEN', 'viewer')).token,
    key: (await fixture.key('HIDDEN', 'member')).token,
    admin: fixture.admin,
  };
}, 120_000);
afterAll(() => fixture?.close());

/** Those of the values for which the RPC's request has a field of text. */
function requestOf({ input }, values) {
  const entries = input.fields
    .filter(({ localName, scalar }) => localName in values && scalar === ScalarType.STRING)
    .map(({ localName: name, fieldKind }) => [
      name,
      fieldKind === 'list' ? [values[name]] : values[name],
    ]);
  return Object.fromEntries(entries);
}

/** The response, or the refusal. A fault of the server is neither. */
function outcome(token, { name }, request) {
  return fixture.call(token, name, request).then(
    (response) => ({ response }),
    (error) => {
      const faulty = ['UNKNOWN', 'UNIMPLEMENTED'].includes(error.code) || error.retryable;
      if (!(error instanceof Refusal) || faulty) throw new Error(`${name}: ${error.message}`);
      return { code: error.code, reason: error.reason, message: error.message };
    },
  );
}

it('has one row for each RPC', () => {
  expect(rows.map(({ name }) => name).sort()).toEqual(RPCS.map(({ name }) => name).sort());
});

describe("another project's", () => {
  const everyone = it.each(['owner', 'ownerKey', 'round', 'runner']);
  const home = { project: 'OTHER', card: 'OTHER-1', file: 'video' };

  // First, since their own audit log will quote the ids that they ask for below.
  everyone('%s finds nothing of the project in any list', async (who) => {
    const reads = RPCS.filter(
      ({ idempotency }) => idempotency === MethodOptions_IdempotencyLevel.NO_SIDE_EFFECTS,
    );
    const signs = new RegExp(Object.values(hidden.ids).join('|'), 'i');
    const leaks = [];
    const read = async (rpc, request) => {
      const text = JSON.stringify(await outcome(other.tokens[who], rpc, request));
      if (signs.test(text)) leaks.push(`${rpc.name}: ${text}`);
    };
    await Promise.all(reads.flatMap((rpc) => [read(rpc, {}), read(rpc, requestOf(rpc, home))]));
    expect(leaks).toEqual([]);
  });

  everyone('%s gets for a real id what they get for one that does not exist', async (who) => {
    const differences = [];
    let compared = 0;
    for (const [kind, real] of Object.entries<string>(hidden.ids)) {
      const madeUp = { project: 'ABSENT', card: 'ABSENT-1' }[kind] ?? randomUUID();
      for (const field of [kind, ...(ALSO_IN[kind] ?? [])]) {
        const naming = RPCS.filter((rpc) => field in requestOf(rpc, { [field]: real }));
        const compare = async (rpc) => {
          const answer = async (id) => {
            const request = requestOf(rpc, { ...home, ...REQUIRED, [field]: id });
            const text = JSON.stringify(await outcome(other.tokens[who], rpc, request));
            return text.replaceAll(id, 'ID');
          };
          const answers = [await answer(real), await answer(madeUp)];
          if (answers[0] !== answers[1]) differences.push([rpc.name, field, ...answers]);
          compared++;
        };
        await Promise.all(naming.map(compare));
      }
    }
    expect(differences).toEqual([]);
    expect(compared).toBeGreaterThan(100);
  });
});

it("shows the project's viewer what it kept from outsiders", async () => {
  const read = async (name) => {
    const rpc = RPCS.find((each) => each.name === name);
    const request = requestOf(rpc, { ...hidden.ids, file: 'video' });
    return JSON.stringify(await fixture.call(tokens.viewer, name, request));
  };
  expect(await read('ReadTranscript')).toContain('Output of HIDDEN');
  expect(await read('ReadDemoFile')).toContain('video/mp4');
  for (const list of ['ListProjects', 'ListWork', 'ListQueue', 'ListRunners', 'ListEvents']) {
    expect(await read(list)).toContain('HIDDEN');
  }
});

// These calls take effect, so they come last, and the round calls before anyone can stop it.
it.each(['nobody', 'round', 'runner', ...RANKS[1], ...RANKS[0]])(
  'lets %s call what the table says, and nothing else',
  async (caller) => {
    const admitted = [];
    const attempt = async (rpc) => {
      const request = requestOf(rpc, { project: 'HIDDEN', card: 'HIDDEN-1' });
      const { reason } = await outcome(tokens[caller], rpc, request);
      if (!DENIED.includes(reason)) admitted.push(rpc.name);
    };
    await Promise.all(RPCS.filter(({ name }) => !SIGN_OUTS.includes(name)).map(attempt));
    // Each tries the other's way to sign out while their token is still good.
    const signOuts = caller === 'runner' ? SIGN_OUTS : SIGN_OUTS.toReversed();
    for (const name of signOuts) await attempt(RPCS.find((rpc) => rpc.name === name));

    const allowed = rows.filter(({ callers }) => callers.includes(caller));
    expect(admitted.sort()).toEqual(allowed.map(({ name }) => name).sort());
  },
);
