import * as api from '#contracts/demo/v1/demo';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { FilesService } from '../files/files.service.js';
import { DemoListService } from './demo-list.service.js';
import { DemoSettingsService } from './demo-settings.service.js';

@Serves(api.DemoServiceDefinition)
export class DemoController implements Handlers<api.DemoServiceDefinition> {
  constructor(
    private readonly settings: DemoSettingsService,
    private readonly list: DemoListService,
    private readonly files: FilesService,
    private readonly peers: Peers,
  ) {}

  @Allow(readers)
  getDemoSettings({ project }: api.GetDemoSettingsRequest) {
    return this.settings.read(project);
  }

  @Allow({ person: 'owner', key: 'owner', service: true })
  updateDemoSettings(request: api.UpdateDemoSettingsRequest) {
    return this.settings.update(request);
  }

  @Allow(readers)
  async listDemos({ card }: api.ListDemosRequest) {
    return { demos: await this.list.of(card) };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async findVideos(request: api.FindVideosRequest) {
    return { cards: await this.list.withVideos(request) };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  readDemoFile(request: api.ReadDemoFileRequest) {
    return this.files.read(request);
  }

  @Allow({ runner: true })
  async uploadDemoFile(piece: api.UploadDemoFileRequest, caller: CallerOf<'runner'>) {
    const queue = this.peers.client(QueueServiceDefinition);
    const own = { attempt: piece.attempt, runner: caller.id };
    const { runner, live, kind, job } = await queue.getAttempt(own);
    if (runner !== caller.id || !live || kind !== 'demo') {
      const sentence = 'This is no live recording of this runner; stop working on it.';
      throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', sentence);
    }
    await this.files.append(job, piece);
  }
}
