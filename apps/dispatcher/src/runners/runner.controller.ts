import * as api from '#contracts/dispatcher/v1/runner';
import type { CallerOf } from '#identity';
import { RUNNER_PROTOCOL, VERSION } from '#installation';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { AttemptsService } from '../attempts/attempts.service.js';
import { RunnerStream } from './runner-stream.js';
import { type Heartbeat, StreamsService } from './streams.service.js';

@Serves(api.RunnerServiceDefinition)
export class RunnerController implements Handlers<api.RunnerServiceDefinition> {
  constructor(
    private readonly streams: StreamsService,
    private readonly attempts: AttemptsService,
  ) {}

  @Allow({ runner: true })
  connect(
    requests: AsyncIterable<api.ConnectRequest>,
    caller: CallerOf<'runner'>,
    gone: AbortSignal,
  ): AsyncIterable<api.ConnectResponse> {
    const stream = new RunnerStream(caller);
    gone.addEventListener('abort', () => stream.close());
    this.streams.serve(stream, checked(requests, caller));
    return stream.responses();
  }

  @Allow({ runner: true })
  reportAttempt(report: api.ReportAttemptRequest, caller: CallerOf<'runner'>): Promise<void> {
    return this.attempts.report(caller.id, report);
  }
}

async function* checked(
  requests: AsyncIterable<api.ConnectRequest>,
  { tags: allowed }: CallerOf<'runner'>,
): AsyncGenerator<Heartbeat> {
  for await (const { advertisement, attempts } of requests) {
    if (!advertisement) {
      const sentence = 'The message has no advertisement; send one with every heartbeat.';
      throw new Refusal('INVALID_ARGUMENT', 'ADVERTISEMENT', sentence);
    }
    if (advertisement.protocol !== RUNNER_PROTOCOL) throw otherProtocol(advertisement);
    const tag = advertisement.tags.find((each) => allowed.length > 0 && !allowed.includes(each));
    if (tag !== undefined) {
      const sentence = `This runner may not claim the tag "${tag}"; leave it out, or enrol again with a token that allows it.`;
      throw new Refusal('PERMISSION_DENIED', 'TAG', sentence);
    }
    yield { advertisement, attempts };
  }
}

function otherProtocol({ protocol, version }: api.Advertisement): Refusal {
  const age = protocol < RUNNER_PROTOCOL ? 'old' : 'new';
  const sentence = `This runner (${version}) is too ${age} for the server; install Yardmaster ${VERSION} on its machine and start it again.`;
  return new Refusal('FAILED_PRECONDITION', 'PROTOCOL', sentence);
}
