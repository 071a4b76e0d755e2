import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { Connection } from '#rpc';
import { createRepository, query, SimulatedRunner, startInstallation } from '#testing';
import { readServices } from './contracts.js';

export const RPCS = readServices().flatMap(({ methods }) => methods);

const codeOf = (url) => new URL(url).hash.slice(1);

/** A real installation, and ways to fill it and to call any RPC through its public door. */
export async function openWorld(env = {}) {
  const yard = await startInstallation({ args: ['--no-runner'], env });
  const connection = new Connection(yard.grpc, { peer: 'The gateway' });
  const definitions = {};
  for (const { name, file } of readServices()) {
    const module = await import(`#contracts/${file.name.replace('yardmaster/', '')}`);
    definitions[name] = module[`${name}Definition`];
  }
  const closers = [() => connection.close(), () => yard.close()];

  /** Of a stream, the first response. */
  async function call(token, name, request = {}) {
    const { parent, localName, methodKind } = RPCS.find((method) => method.name === name);
    const rpc = connection.client(definitions[parent.name])[localName];
    const answer = rpc(methodKind === 'bidi_streaming' ? [request] : request, { token });
    if (methodKind === 'unary') return answer;
    for await (const response of answer) return response;
  }

  const link = await yard.cli('login-link');
  const { token: admin } = await call(undefined, 'SignIn', { code: codeOf(link.url) });

  async function person(project, role) {
    const { url } = await call(admin, 'CreateInvitation', { project, role });
    const visitor = { code: codeOf(url), name: `${role} of ${project}` };
    return (await call(undefined, 'AcceptInvitation', visitor)).login.token;
  }

  const key = (project, role) =>
    call(admin, 'CreateKey', {
      name: `${role} key of ${project}`,
      project,
      role,
      startsWork: true,
    });

  async function runner(project, name) {
    const { token } = await call(admin, 'CreateEnrolmentToken', { projects: [project] });
    return call(undefined, 'Enrol', { token, name: `${name}-of-${project}` });
  }

  /** A project with one of everything that has an id, and a round at work on its first card. */
  async function project(project) {
    const repository = join(yard.folder, project);
    await createRepository(repository);
    await call(admin, 'CreateProject', { key: project, repository, agentCommand: 'true' });
    const file = (title) => call(admin, 'CreateCard', { project, title: `${title} of ${project}` });
    const { key: card } = await file('Work');

    const worker = await runner(project, 'worker');
    const own = new Connection(yard.grpc, { peer: 'The gateway', token: worker.credential });
    const simulated = new SimulatedRunner(worker.runner.id, own.client(RunnerServiceDefinition), {
      roundSlots: 1,
    });
    closers.unshift(() => simulated.disconnect().then(() => own.close()));
    await simulated.connect();
    await call(admin, 'RunCard', { card });
    const { round } = await call(admin, 'GetCard', { card });
    const { attempt, token: roundToken } = await simulated.assigned(round.id);
    const events = [{ sequence: 1, output: `Output of ${project}` }];
    await call(worker.credential, 'AppendTranscript', { attempt, events });

    await call(admin, 'RunCard', { card: (await file('Queued work')).key });
    const question = await call(admin, 'AskQuestion', {
      card: (await file('Doubt')).key,
      text: 'Why?',
    });
    const owner = await person(project, 'owner');
    const ownerKey = await key(project, 'owner');
    const { webhook } = await call(admin, 'CreateWebhook', {
      project,
      url: `${yard.url}/hook`,
      types: ['card.reverted'],
    });
    const ids = {
      project,
      card,
      job: round.id,
      attempt,
      question: question.id,
      demo: await storeVideo(project, card),
      person: (await call(owner, 'GetCaller')).id,
      login: (await call(owner, 'ListLogins')).logins[0].id,
      key: ownerKey.key.id,
      invitation: (await call(admin, 'CreateInvitation', { project, role: 'viewer' })).invitation
        .id,
      runner: worker.runner.id,
      webhook: webhook.id,
    };
    const tokens = {
      owner,
      ownerKey: ownerKey.token,
      round: roundToken,
      runner: (await runner(project, 'idle')).credential,
    };
    return { ids, tokens, simulated };
  }

  /** Put straight into the tables, since to record one takes a browser. */
  async function storeVideo(project, card) {
    const id = randomUUID();
    await query(
      yard.env.YARDMASTER_DATABASE_URL,
      `INSERT INTO demo.demos (id, project, card, commit, state)
         VALUES ('${id}', '${project}', '${card}', 'abc', 'recorded');
       INSERT INTO demo.files (demo, name, attempt, size, received, duration_ms)
         VALUES ('${id}', 'video', '', 5, 5, 1);
       INSERT INTO demo.chunks VALUES ('${id}', 'video', 0, 'video')`,
    );
    return id;
  }

  async function close() {
    for (const closer of closers) await closer();
  }

  return { yard, admin, call, person, key, project, close };
}
