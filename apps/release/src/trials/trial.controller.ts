import { type GetTrialRequest, TrialServiceDefinition } from '#contracts/release/v1/trial';
import { Refusal } from '#rpc';
import { Allow, type Handlers, readers, Serves } from '#service';

const noTrial = (project: string) =>
  new Refusal('NOT_FOUND', 'NO_TRIAL', `${project} has had no such trial.`);

@Serves(TrialServiceDefinition)
export class TrialController implements Handlers<TrialServiceDefinition> {
  @Allow({ person: 'owner', key: 'owner' })
  startTrial({ project }: { project: string }): never {
    throw noTrial(project);
  }

  @Allow(readers)
  getTrial({ project }: GetTrialRequest): never {
    throw noTrial(project);
  }

  @Allow({ person: 'owner', key: 'owner' })
  stopTrial({ project }: GetTrialRequest): never {
    throw noTrial(project);
  }
}
