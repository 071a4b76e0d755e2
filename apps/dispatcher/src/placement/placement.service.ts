import { Injectable } from '@nestjs/common';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { DispatcherSettings } from '../settings.js';
import { ClaimsService } from './claims.service.js';
import { LanesService } from './lanes.service.js';
import { SelectionService } from './selection.service.js';

/** The batch size doubles while batches are full, so a blocked queue is read only at its head. */
const SMALLEST_BATCH = 2;
const LARGEST_BATCH = 16;

/** The placement loop: starts jobs in queue order whenever a lane may be able to move. */
@Injectable()
export class PlacementService {
  private readonly loop: Loop;
  private batchSize = SMALLEST_BATCH;

  constructor(
    private readonly lanes: LanesService,
    private readonly selection: SelectionService,
    private readonly claims: ClaimsService,
    settings: DispatcherSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.placeNext(), {
      periodMs: settings.PLACEMENT_SWEEP_MS,
      failure: 'Jobs could not be placed',
    });
    lanes.onOpening(this.loop.wake);
  }

  private async placeNext(): Promise<void> {
    if (this.lanes.noneOpen) return;
    const batch = await this.selection.nextBatch(this.batchSize);
    const { length } = batch.placements;
    this.batchSize =
      length === this.batchSize ? Math.min(2 * length, LARGEST_BATCH) : SMALLEST_BATCH;
    if (length === 0) return;
    await this.claims.claim(batch);
    this.loop.wake();
  }
}
