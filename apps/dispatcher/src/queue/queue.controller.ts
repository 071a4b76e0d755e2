import * as api from '#contracts/dispatcher/v1/queue';
import { hashToken } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { AttemptsService } from '../attempts/attempts.service.js';
import { WaitsService } from '../placement/waits.service.js';
import { LeasesService } from '../runners/leases.service.js';

@Serves(api.QueueServiceDefinition)
export class QueueController implements Handlers<api.QueueServiceDefinition> {
  constructor(
    private readonly waits: WaitsService,
    private readonly attempts: AttemptsService,
    private readonly leases: LeasesService,
  ) {}

  @Allow(servicesOnly)
  async explainJobs({ project, jobs }: api.ExplainJobsRequest): Promise<api.ExplainJobsResponse> {
    return { waits: await this.waits.explain(project, jobs) };
  }

  @Allow(servicesOnly)
  async verifyAttemptToken({ token }: api.VerifyAttemptTokenRequest): Promise<api.Attempt> {
    const attempt = await this.attempts.find('token_hash', hashToken(token));
    if (attempt?.live) return attempt;
    const sentence = 'This token belongs to no round that is running; stop working on the card.';
    throw new Refusal('UNAUTHENTICATED', 'STALE_ATTEMPT', sentence);
  }

  @Allow(servicesOnly)
  async getAttempt(request: api.GetAttemptRequest): Promise<api.Attempt> {
    const attempt = await this.attempts.find('id', request.attempt);
    if (attempt && attempt.runner === (request.runner ?? attempt.runner)) return attempt;
    const sentence = `There is no attempt "${request.attempt}"; use the id from an assignment.`;
    throw new Refusal('NOT_FOUND', 'NO_ATTEMPT', sentence);
  }

  @Allow(servicesOnly)
  tickLeases(): Promise<void> {
    return this.leases.tick();
  }
}
