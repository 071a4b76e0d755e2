import type {
  ConnectRepositoryRequest,
  GetRepositoryRequest,
  InspectRepositoryRequest,
} from '#contracts/release/v1/repository';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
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
    return this.settings.connect(request);
  }

  @Allow({ person: 'member', key: 'member', runner: true })
  getRepository({ project }: GetRepositoryRequest) {
    return this.settings.find(project);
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
