import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { InvitationServiceDefinition, KeyServiceDefinition } from '#contracts/gateway/v1/people';
import { WebhookServiceDefinition } from '#contracts/gateway/v1/webhook';
import { Connection, type ServiceDefinition } from '#rpc';
import { createRepository, query, SimulatedRunner, startInstallation } from '#testing';
import { readServices } from './contracts.js';

export const RPCS = readServices().flatMap(({ methods }) => methods);

const codeOf = (url: string) => new URL(url).hash.slice(1);

/** Starts a real installation, with ways to fill it and to call any RPC through its gateway. */
export async function openFixture(env = {}) {
  const installation = await startInstallation({ args: ['--no-runner'], env });
  const closers: (() => unknown)[] = [() => installation.close()];

  function connect(token?: string) {
    const connection = new Connection(installation.grpc, { peer: 'The gateway', token });
    closers.unshift(() => connection.close());
    return connection;
  }

  const anonymous = connect();
  const definitions = new Map<string, ServiceDefinition>();
  for (const { name, file } of readServices()) {
    const module: unknown = await import(`#contracts/${file.name.replace('yardmaster/', '')}`);
    definitions.set(name, Reflect.get(module as object, `${name}Definition`) as ServiceDefinition);
  }

  /** Calls an RPC by its name. Of a stream, it returns the first response. */
  async function call(token: string | undefined, name: string, request = {}) {
    const { parent, localName, methodKind } =
      RPCS.find((each) => each.name === name) ?? assert.fail(name);
    const rpc = anonymous.client(definitions.get(parent.name) ?? assert.fail(name))[localName];
    const answer: unknown = rpc?.(methodKind === 'bidi_streaming' ? [request] : request, { token });
    if (methodKind === 'unary') return answer;
    for await (const response of answer as AsyncIterable<unknown>) return response;
    return undefined;
  }

  const link = await installation.cli<{ url: string }>('login-link');
  const logins = anonymous.client(LoginServiceDefinition);
  const { token: admin } = await logins.signIn({ code: codeOf(link.url) });
  const asAdmin = connect(admin);
  const cards = asAdmin.client(CardServiceDefinition);
  const work = asAdmin.client(WorkServiceDefinition);
  const invitations = asAdmin.client(InvitationServiceDefinition);

  async function person(project: string, role: string) {
    const { url } = await invitations.createInvitation({ project, role });
    const visitor = { code: codeOf(url), name: `${role} of ${project}` };
    const { login } = await anonymous.client(InvitationServiceDefinition).acceptInvitation(visitor);
    return login?.token;
  }

  function key(project: string, role: string) {
    const name = `${role} key of ${project}`;
    return asAdmin
      .client(KeyServiceDefinition)
      .createKey({ name, project, role, startsWork: true });
  }

  async function runner(project: string, name: string) {
    const fleet = asAdmin.client(FleetServiceDefinition);
    const { token } = await fleet.createEnrolmentToken({ projects: [project] });
    return anonymous.client(FleetServiceDefinition).enrol({ token, name: `${name}-of-${project}` });
  }

  /** Creates a project with one of everything that has an id, and a round at work on its first card. */
  async function project(project: string) {
    const repository = join(installation.folder, project);
    await createRepository(repository);
    await asAdmin
      .client(ProjectServiceDefinition)
      .createProject({ key: project, repository, agentCommand: 'true' });
    const file = (title: string) => cards.createCard({ project, title: `${title} of ${project}` });
    const { key: card } = await file('Work');

    const worker = await runner(project, 'worker');
    const own = connect(worker.credential);
    assert(worker.runner);
    const simulated = new SimulatedRunner(worker.runner.id, own.client(RunnerServiceDefinition), {
      roundSlots: 1,
    });
    closers.unshift(() => simulated.disconnect());
    await simulated.connect();
    await work.runCard({ card });
    const { round } = await cards.getCard({ card });
    assert(round);
    const { attempt, token: roundToken } = await simulated.assigned(round.id);
    const events = [{ sequence: 1, output: `Output of ${project}` }];
    await own.client(TranscriptServiceDefinition).appendTranscript({ attempt, events });

    await work.runCard({ card: (await file('Queued work')).key });
    const question = await asAdmin.client(ConversationServiceDefinition).askQuestion({
      card: (await file('Doubt')).key,
      text: 'Why?',
    });
    const owner = await person(project, 'owner');
    const ownerKey = await key(project, 'owner');
    const { webhook } = await asAdmin.client(WebhookServiceDefinition).createWebhook({
      project,
      url: `${installation.url}/hook`,
      types: ['card.reverted'],
    });
    const ids = {
      project,
      card,
      job: round.id,
      attempt,
      question: question.id,
      demo: await storeVideo(project, card),
      person: (await logins.getCaller({}, { token: owner })).id,
      login: (await logins.listLogins({}, { token: owner })).logins[0]?.id,
      key: ownerKey.key?.id,
      invitation: (await invitations.createInvitation({ project, role: 'viewer' })).invitation?.id,
      runner: worker.runner.id,
      webhook: webhook?.id,
    };
    const tokens = {
      owner,
      ownerKey: ownerKey.token,
      round: roundToken,
      runner: (await runner(project, 'idle')).credential,
    };
    return { ids, tokens, simulated };
  }

  /** Inserts a video straight into the tables, because recording one takes a browser. */
  async function storeVideo(project: string, card: string) {
    const id = randomUUID();
    await query(
      installation.env.YARDMASTER_DATABASE_URL ?? '',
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

  return { installation, admin, call, person, key, project, close };
}
