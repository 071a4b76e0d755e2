import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import * as api from '#contracts/fleet/v1/transcript';
import type { Caller, CallerOf } from '#identity';
import { Refusal } from '#refusal';
import type { Client } from '#rpc';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { ActivityService } from './activity.service.js';
import { TranscriptReaderService } from './transcript-reader.service.js';
import { TranscriptWriterService } from './transcript-writer.service.js';

@Serves(api.TranscriptServiceDefinition)
export class TranscriptController implements Handlers<api.TranscriptServiceDefinition> {
  private readonly queue: Client<QueueServiceDefinition>;

  constructor(
    private readonly writer: TranscriptWriterService,
    private readonly reader: TranscriptReaderService,
    private readonly activity: ActivityService,
    peers: Peers,
  ) {
    this.queue = peers.client(QueueServiceDefinition);
  }

  @Allow({ runner: true })
  async appendTranscript(request: api.AppendTranscriptRequest, caller: CallerOf<'runner'>) {
    const attempt = await this.queue.getAttempt({ attempt: request.attempt, runner: caller.id });
    if (attempt.runner !== caller.id) {
      const sentence = "This attempt is another runner's; append only to those assigned to you.";
      throw new Refusal('PERMISSION_DENIED', 'OTHER_RUNNER', sentence);
    }
    await this.writer.append(attempt, request.events);
  }

  @Allow(readers)
  readTranscript(
    request: api.ReadTranscriptRequest,
    _caller: Caller,
    gone: AbortSignal,
  ): AsyncIterable<api.ReadTranscriptResponse> {
    return request.follow ? this.reader.follow(request, gone) : this.reader.read(request);
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  watchActivity(request: api.WatchActivityRequest, _caller: Caller, gone: AbortSignal) {
    return this.activity.watch(request, gone);
  }
}
