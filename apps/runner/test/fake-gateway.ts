import { Server, ServerCredentials } from '@grpc/grpc-js';
import { promisify } from 'node:util';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { newToken } from '#identity';
import { Refusal } from '#refusal';
import { encode, statusOfRefusal } from '#rpc';
import { fingerprintsOf } from '#secret-scan';
import { FakeAttempt } from './fake-attempt.js';

const TOOLS = ['comment', 'ask', 'verdict'].map((name) => ({
  name,
  description: `The board's ${name} tool.`,
  inputSchemaJson: JSON.stringify({ type: 'object', properties: { text: { type: 'string' } } }),
}));

const unknown = (what) => new Refusal('UNAUTHENTICATED', 'UNKNOWN', `That ${what} is not valid.`);
const bearer = (call) => String(call.metadata.get('authorization')[0]).replace('Bearer ', '');

/** Everything behind the gateway's gRPC address, as far as a runner sees it. */
export class FakeGateway {
  readonly token = newToken('enrol');
  readonly repositories = new Map();
  readonly attempts = new Map<string, FakeAttempt>();
  /** The secrets that every attempt gets. */
  secrets = {};
  installSecrets = {};
  /** Every project's job environment. */
  environment = {};
  /** Signs a commit, where a project asks for that. */
  sign;
  credential;
  enrolments = 0;
  /** The next enrolment is asked to come back after so many seconds. */
  retryAfter = 0;
  /** When each enrolment with the right token came. */
  readonly enrolmentTimes = [];
  /** The runner's open stream, and the first and the latest request on it. */
  stream;
  private server;

  constructor(public address: string) {}

  async start() {
    this.server = new Server();
    const asRunner = (answer) => (request, call) => {
      if (bearer(call) !== this.credential) throw unknown('credential');
      return answer(request, call);
    };
    const asRound = (answer) => (request, call) => {
      const attempt = [...this.attempts.values()].find(({ token }) => token === bearer(call));
      if (!attempt) throw unknown('token');
      return answer(attempt, request);
    };
    this.serve(FleetServiceDefinition, {
      enrol: ({ token, name }) => this.enrol(token, name),
      leaveFleet: asRunner(() => void (this.credential = undefined)),
    });
    this.serve(RepositoryServiceDefinition, {
      getRepository: asRunner(({ project }) => this.repositories.get(project)),
      signCommit: asRunner(async ({ commit }) => ({ signature: await this.sign(commit) })),
    });
    this.serve(ProjectServiceDefinition, {
      getProject: asRunner(({ project }) => ({ key: project, environment: this.environment })),
    });
    this.serve(SecretServiceDefinition, {
      getAttemptSecrets: asRunner(() => ({
        variables: this.secrets,
        installVariables: this.installSecrets,
      })),
      listSecretFingerprints: asRunner(() => ({
        fingerprints: Object.entries(this.secrets).flatMap((secret) => fingerprintsOf(...secret)),
      })),
    });
    this.serve(TranscriptServiceDefinition, {
      appendTranscript: asRunner(({ attempt, events }) =>
        this.attempts.get(attempt).append(events),
      ),
    });
    this.serve(RunnerServiceDefinition, {
      connect: asRunner((_, call) => this.connect(call)),
      reportAttempt: asRunner((report, call) =>
        this.attempts.get(report.attempt).report(report, call.metadata.get('traceparent')[0]),
      ),
    });
    this.serve(RoundServiceDefinition, {
      getBrief: asRound((attempt) => attempt.brief),
      listMessages: asRound(({ messages }, { after }) => ({
        messages: messages.filter(({ number }) => number > after),
      })),
    });
    this.serve(ToolServiceDefinition, {
      listTools: asRound(() => ({ tools: TOOLS })),
      callTool: asRound((attempt, { name, argumentsJson }) => {
        attempt.toolCalls.push({ name, ...JSON.parse(argumentsJson) });
        const { text: summary } = JSON.parse(argumentsJson);
        if (name === 'verdict') return { conclusion: { rejected: true, summary } };
        return { text: `The board took the ${name}.` };
      }),
    });
    const bind = promisify(this.server.bindAsync).bind(this.server);
    await bind(this.address, ServerCredentials.createInsecure());
  }

  stop() {
    this.server.forceShutdown();
    this.stream = undefined;
  }

  assign(job, options = {}) {
    const attempt = new FakeAttempt(job, (message) => this.stream.call.write(message), options);
    this.attempts.set(attempt.id, attempt);
    return attempt;
  }

  revoke() {
    this.credential = undefined;
    this.stream?.call.emit('error', statusOfRefusal(unknown('credential')));
  }

  private enrol(token, wanted) {
    if (token !== this.token) throw unknown('token');
    this.enrolmentTimes.push(performance.now());
    const seconds = this.retryAfter;
    this.retryAfter = 0;
    if (seconds) throw new Refusal('RESOURCE_EXHAUSTED', 'RATE_LIMIT', 'Wait.', seconds);
    this.enrolments++;
    const name = wanted === 'taken' ? 'taken-2' : wanted;
    return { runner: { name }, credential: (this.credential = newToken('runner')) };
  }

  private connect(call) {
    call.once('data', (first) => {
      this.stream = { call, first, latest: first };
      call.write({ welcome: { heartbeatMs: 1000, leaseMs: 60_000 } });
      call.on('data', (latest) => this.stream?.call === call && (this.stream.latest = latest));
    });
    call.on('cancelled', () => this.stream?.call === call && (this.stream = undefined));
  }

  private serve({ fullName, methods }, answers) {
    for (const key of Object.keys(answers)) {
      const { name, requestType, responseType, requestStream } = methods[key];
      const handle = async (call, reply) => {
        try {
          const response = await answers[key](call.request, call);
          reply?.(null, response ?? {});
        } catch (error) {
          const status = error instanceof Refusal ? statusOfRefusal(error) : error;
          if (reply) reply(status);
          else call.emit('error', status);
        }
      };
      this.server.register(
        `/${fullName}/${name}`,
        handle,
        (response) => encode(responseType, responseType.create(response)),
        (bytes) => requestType.decode(bytes),
        requestStream ? 'bidi' : 'unary',
      );
    }
  }
}
