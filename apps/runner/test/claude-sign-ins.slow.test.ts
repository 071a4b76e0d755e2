import { execa } from 'execa';
import { once } from 'node:events';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { Result } from '#contracts/dispatcher/v1/job';
import {
  bash,
  finishing,
  freeAddress,
  provideClaude,
  startBedrock,
  startScriptedModel,
  startVertex,
  until,
} from '#testing';
import { startCompanyProxy } from '#testing/company-proxy';
import { logIn, logOut } from '../src/main.js';
import { lookFor, NO_KEY_SEEN, Rig } from './rig.js';

const SECRET = 'made-up-for-a-test';

const rig = new Rig();
let model, bedrock, vertex, nowhere;
beforeAll(async () => {
  model = await startScriptedModel();
  [bedrock, vertex] = await Promise.all([startBedrock(model.url), startVertex(model.url)]);
  nowhere = `http://${await freeAddress()}`;
  await rig.open();
  await provideClaude(rig.home);
}, 600_000);
afterEach(() => {
  logOut(rig.home, 'claude');
  model.middleware.expiredKey = undefined;
  for (const list of [model.middleware.requests, bedrock.callers]) list.length = 0;
});
afterAll(async () => {
  await rig.close();
  await Promise.all([model, bedrock, vertex].map((double) => double.stop()));
});

/** Whatever a library would try by itself stays on this machine. */
async function restart(env, options?) {
  await rig.stopRunner();
  rig.env = {
    HTTPS_PROXY: nowhere,
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    ...env,
  };
  await rig.startRunner(options);
}

const offer = () =>
  rig.gateway.stream.latest.advertisement.programs.find(({ name }) => name === 'claude');
const sent = (header) => [
  ...new Set(model.middleware.requests.map(({ headers }) => headers[header])),
];
const store = (key) => logIn(rig.home, 'claude', { read: async () => key });

function claude(steps, card = rig.card(), task = {}) {
  model.play(...steps);
  return card.round('', { program: 'claude', ...task });
}

async function worksWithoutSeeingAKey(steps = [], task = {}) {
  const card = rig.card();
  const round = claude([...steps, bash(lookFor(SECRET)), ...finishing('Looked')], card, task);
  expect(await round.ended()).toMatchObject({ result: Result.SUCCEEDED });
  expect(await card.file('seen')).toMatch(NO_KEY_SEEN);
  expect(round.all('notice').filter((notice) => notice.startsWith('Refused'))).toEqual([]);
  return round;
}

async function waitsForSignIn(sentence) {
  const round = claude([]);
  const summary = expect.stringMatching(sentence);
  expect(await round.ended()).toMatchObject({
    result: Result.LIMITED,
    signInRefused: true,
    summary,
  });
  expect(round.progress?.usage).toBeUndefined();
  await until(() => offer().needsSignIn);
  expect(offer().signInHint).toMatch(sentence);
}

test('a key and custom headers reach the model, and not the job', async () => {
  const ANTHROPIC_CUSTOM_HEADERS = `X-Team: birds\r\nX-Gateway-Token: ${SECRET}-header\n`;
  await restart({ ...model.env, ANTHROPIC_CUSTOM_HEADERS });
  await worksWithoutSeeingAKey();
  expect(['x-api-key', 'x-team', 'x-gateway-token', 'authorization'].map(sent)).toEqual([
    [model.env.ANTHROPIC_API_KEY],
    ['birds'],
    [`${SECRET}-header`],
    [undefined],
  ]);
});

test('a page is fetched without asking Anthropic about its host', async () => {
  const round = claude([
    { tool: 'WebFetch', input: { url: 'https://docs.example.test/', prompt: 'Read it' } },
    ...finishing('Tried'),
  ]);
  await round.ended();
  expect(round.progress.refusedHosts).toEqual([{ entry: 'docs.example.test' }]);
});

test('a refused key holds rounds back until a token is stored, which no commit may hold', async () => {
  await restart({ ...model.env, CLAUDE_CODE_MAX_RETRIES: undefined });
  model.middleware.expiredKey = model.env.ANTHROPIC_API_KEY;
  await waitsForSignIn(/refused the sign-in; .*`yardmaster agent login claude`/);
  // A round that was already on its way is handed back without a call.
  model.middleware.requests.length = 0;
  await waitsForSignIn(/refused the sign-in/);
  expect(model.middleware.requests).toEqual([]);

  const token = `sk-ant-oat01-${SECRET}`;
  await store(token);
  await until(() => offer().signInSource === 'the key stored as CLAUDE_CODE_OAUTH_TOKEN');
  await worksWithoutSeeingAKey();
  expect(['authorization', 'x-api-key'].map(sent)).toEqual([[`Bearer ${token}`], [undefined]]);
  expect(sent('anthropic-beta').join()).toContain('oauth');

  const leak = rig.card().round(`echo ${token} >leak; git add leak; git commit -qm Leak`);
  expect((await leak.ended()).summary).toContain('The value of the key of claude is in leak');
});

test("a person's own sign-in is neither used, shown nor changed", async () => {
  // The folder is one that jobs would see, because it is on the runner's PATH.
  const tools = join(rig.scratch.path, 'tools');
  const folder = join(tools, 'claude');
  const own = JSON.stringify({ claudeAiOauth: { accessToken: `sk-ant-oat01-own-${SECRET}` } });
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, '.credentials.json'), own);
  await writeFile(join(tools, 'shown'), '');
  const env = { CLAUDE_CONFIG_DIR: folder, PATH: `${process.env.PATH}:${tools}` };
  await restart(env);
  await waitsForSignIn(/not signed in.*`yardmaster agent login claude`/);

  const look = rig.card().round(`find ${tools} -type f; echo 1 >${folder}/.credentials.json`);
  expect((await look.ended()).summary).toBe(join(tools, 'shown'));
  expect(await readdir(folder)).toEqual(['.credentials.json']);
  expect(await readFile(join(folder, '.credentials.json'), 'utf8')).toBe(own);
});

test('a base URL needs no key', async () => {
  await restart({ ANTHROPIC_BASE_URL: model.url });
  await worksWithoutSeeingAKey();
  expect(['authorization', 'x-api-key'].map(sent)).toEqual([[undefined], [undefined]]);
});

test("behind a company's proxy, the key goes only to a host whose certificate is trusted", async () => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(rig.scratch.path, name));
  const host = 'model.company.test';
  const subject = ['-subj', `/CN=${host}`, '-addext', `subjectAltName=DNS:${host}`];
  const files = ['-keyout', key, '-out', cert];
  await execa('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...files, ...subject]);
  const front = createTlsServer(
    { key: await readFile(key), cert: await readFile(cert) },
    (near) => {
      const far = connect(Number(new URL(model.url).port), '127.0.0.1');
      for (const socket of [near, far]) socket.on('error', () => socket.destroy());
      near.pipe(far).pipe(near);
    },
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const company = await startCompanyProxy();
  try {
    const ANTHROPIC_BASE_URL = `https://${host}:${front.address().port}`;
    await restart({ ...model.env, ...company.env, ANTHROPIC_BASE_URL });
    expect((await claude([]).ended()).summary).toContain('SELF_SIGNED_CERT');
    expect(model.middleware.requests).toEqual([]);

    await restart({ ...rig.env, NODE_EXTRA_CA_CERTS: cert });
    await worksWithoutSeeingAKey();
    expect(sent('x-api-key')).toEqual([model.env.ANTHROPIC_API_KEY]);
    expect([...company.hosts]).toEqual([host]);
  } finally {
    front.close();
    await company.close();
  }
});

test("without a sandbox, neither the model proxy nor the tools are called through a company's proxy", async () => {
  const proxied = [];
  const company = createServer((request, response) => {
    proxied.push(request.url);
    response.writeHead(502).end();
  });
  await once(company.listen(0, '127.0.0.1'), 'listening');
  const HTTP_PROXY = `http://127.0.0.1:${company.address().port}`;
  const programs = { tmux: rig.programs.tmux };
  await restart({ ...model.env, HTTP_PROXY }, { programs, disposable: true });
  const round = claude([bash('echo "key=$ANTHROPIC_API_KEY" | cut -c1-26'), ...finishing('Done')]);
  const outcome = await round.ended().finally(() => company.close());
  expect(outcome).toMatchObject({ result: Result.SUCCEEDED });
  expect(model.conversations.at(-1)).toContain('key=yardmaster-placeholder');
  expect(sent('x-api-key')).toEqual([model.env.ANTHROPIC_API_KEY]);
  expect(proxied).toEqual([]);
});

describe('on Bedrock', () => {
  const settings = () => ({
    CLAUDE_CODE_USE_BEDROCK: '1',
    AWS_REGION: 'eu-west-1',
    ANTHROPIC_BEDROCK_BASE_URL: bedrock.url,
  });

  test('an API key is sent, and an expired one can be replaced', async () => {
    await restart({ ...settings(), AWS_BEARER_TOKEN_BEDROCK: `old-${SECRET}` });
    await waitsForSignIn(/refused the sign-in; .*agent login claude/);
    bedrock.tokens.add(`ABSK${SECRET}`);
    await store(`ABSK${SECRET}`);
    await worksWithoutSeeingAKey();
    expect(new Set(bedrock.callers)).toEqual(new Set([`ABSK${SECRET}`]));
  });

  test("requests are signed with the environment's keys, for a model that is an ARN too", async () => {
    bedrock.secrets.set('AKIAMADEUP', SECRET);
    await restart({
      ...settings(),
      AWS_ACCESS_KEY_ID: 'AKIAMADEUP',
      AWS_SECRET_ACCESS_KEY: SECRET,
    });
    const arn = 'arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/abc';
    await worksWithoutSeeingAKey([], { model: arn });
    expect(new Set(bedrock.callers)).toEqual(new Set(['AKIAMADEUP']));
    expect(JSON.parse(model.conversations.at(-1)).model).toBe(arn);
  });

  test("a profile's credentials are renewed during a round", async () => {
    const file = join(rig.userHome, 'credentials.json');
    const issue = (AccessKeyId) => {
      bedrock.secrets.set(AccessKeyId, SECRET);
      // AWS's library renews a credential in its last five minutes.
      const Expiration = new Date(Date.now() + 290_000);
      const session = { SecretAccessKey: SECRET, SessionToken: `${SECRET}-session`, Expiration };
      return writeFile(file, JSON.stringify({ Version: 1, AccessKeyId, ...session }));
    };
    await mkdir(join(rig.userHome, '.aws'));
    const profile = `[profile agents]\ncredential_process = cat ${file}\n`;
    await writeFile(join(rig.userHome, '.aws/config'), profile);
    await restart({ ...settings(), AWS_PROFILE: 'agents' });
    await waitsForSignIn(/^AWS gave the runner no credential \(.+\); renew its AWS credentials/);

    await issue('ASIAFIRST');
    await restart(rig.env);
    const untilRenewed = () => {
      if (bedrock.callers.at(-1) === 'ASIAFIRST') model.play(untilRenewed);
      else model.play(bash(lookFor(SECRET)), ...finishing('Looked'));
      return bash('true');
    };
    await worksWithoutSeeingAKey([() => issue('ASIASECOND').then(untilRenewed)]);
    expect([bedrock.callers[0], bedrock.callers.at(-1)]).toEqual(['ASIAFIRST', 'ASIASECOND']);
  });
});

test("on Vertex, Google's default credentials are exchanged and renewed outside the sandbox", async () => {
  const [subject, credentials] = ['subject', 'google.json'].map((name) => join(rig.userHome, name));
  await writeFile(subject, SECRET);
  const account = {
    type: 'external_account',
    audience:
      '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${vertex.url}/token`,
    credential_source: { file: subject },
  };
  await writeFile(credentials, JSON.stringify(account));
  await restart({
    CLAUDE_CODE_USE_VERTEX: '1',
    CLOUD_ML_REGION: 'europe-west1',
    ANTHROPIC_VERTEX_PROJECT_ID: 'heron',
    ANTHROPIC_VERTEX_BASE_URL: `${vertex.url}/v1`,
    GOOGLE_APPLICATION_CREDENTIALS: credentials,
    NO_PROXY: '127.0.0.1',
  });
  await waitsForSignIn(/^Google gave the runner no credential \(.*invalid_grant/);

  vertex.subjects.add(SECRET);
  await restart(rig.env);
  await worksWithoutSeeingAKey();
  expect(vertex.calls.at(-1).path).toMatch(
    /^\/v1\/projects\/heron\/locations\/europe-west1\/publishers\/anthropic\/models\/.+:streamRawPredict/,
  );
  expect(vertex.calls.at(-1).token).not.toBe(vertex.calls[0].token);
});
