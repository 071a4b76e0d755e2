import type {
  ConnectRepositoryRequest,
  GetRepositoryRequest,
  InspectRepositoryRequest,
  SignCommitRequest,
} from '#contracts/release/v1/repository';
import { Repository, RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Refusal } from '#rpc';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { readFiles } from '../git-forge/file.reader.js';
import { suggestCommands, TELLING_FILES } from './command.suggestions.js';
import { ForgeSettingsService } from './forge-settings.service.js';
import { tryNewForge } from './forge.trial.js';
import { Samples } from './samples.js';

@Serves(RepositoryServiceDefinition)
export class RepositoryController implements Handlers<RepositoryServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly samples: Samples,
  ) {}

  @Allow(servicesOnly)
  connectRepository(request: ConnectRepositoryRequest) {
    return this.settings.connect(request).then((row) => Repository.create(row));
  }

  @Allow({ person: 'member', key: 'member', runner: true })
  getRepository({ project }: GetRepositoryRequest) {
    return this.settings.find(project).then((row) => Repository.create(row));
  }

  @Allow({ runner: true })
  signCommit({ project }: SignCommitRequest): never {
    throw new Refusal('FAILED_PRECONDITION', 'NO_SIGNING_KEY', `${project} has no signing key.`);
  }

  @Allow({ person: 'admin' })
  async inspectRepository({ url, forge }: InspectRepositoryRequest) {
    const { remote, baseBranch } = await tryNewForge(url, forge);
    const texts = await readFiles(remote, baseBranch, TELLING_FILES);
    return { baseBranch, ...suggestCommands(texts) };
  }

  @Allow(servicesOnly)
  createSampleRepository() {
    return this.samples.create();
  }
}
