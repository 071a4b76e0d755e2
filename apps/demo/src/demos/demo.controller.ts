import {
  DemoServiceDefinition,
  type FindVideosRequest,
  type GetDemoSettingsRequest,
  type ListDemosRequest,
  type ReadDemoFileRequest,
  type UpdateDemoSettingsRequest,
  type UploadDemoFileRequest,
} from '#contracts/demo/v1/demo';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { FilesService } from '../files/files.service.js';
import { DemoListService } from './demo-list.service.js';
import { DemoSettingsService } from './demo-settings.service.js';

@Serves(DemoServiceDefinition)
export class DemoController implements Handlers<DemoServiceDefinition> {
  constructor(
    private readonly settings: DemoSettingsService,
    private readonly list: DemoListService,
    private readonly files: FilesService,
    private readonly peers: Peers,
  ) {}

  @Allow(readers)
  getDemoSettings({ project }: GetDemoSettingsRequest) {
    return this.settings.read(project);
  }

  @Allow({ person: 'owner', key: 'owner', service: true })
  updateDemoSettings(request: UpdateDemoSettingsRequest) {
    return this.settings.update(request);
  }

  @Allow(readers)
  async listDemos({ card }: ListDemosRequest) {
    return { demos: await this.list.of(card) };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  async findVideos(request: FindVideosRequest) {
    return { cards: await this.list.withVideos(request) };
  }

  @Allow({ person: 'viewer', key: 'viewer' })
  readDemoFile(request: ReadDemoFileRequest) {
    return this.files.read(request);
  }

  @Allow({ runner: true })
  async uploadDemoFile(piece: UploadDemoFileRequest, caller: CallerOf<'runner'>) {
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
