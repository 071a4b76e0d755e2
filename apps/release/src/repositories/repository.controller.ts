import type {
  CheckBranchRequest,
  ConnectRepositoryRequest,
  GetRepositoryRequest,
  InspectRepositoryRequest,
  RemoveRepositoryRequest,
  SignCommitRequest,
} from '#contracts/release/v1/repository';
import { Repository, RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import { Refusal } from '#rpc';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { readFiles } from '../git-forge/file.reader.js';
import { Mirrors } from '../git-forge/mirrors.js';
import { suggestCommands, TELLING_FILES } from './command.suggestions.js';
import { ForgeSettingsService } from './forge-settings.service.js';
import { tryNewForge } from './forge.trial.js';
import { RepositoryRow } from './repository.entity.js';
import { Samples } from './samples.js';

@Serves(RepositoryServiceDefinition)
export class RepositoryController implements Handlers<RepositoryServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly samples: Samples,
    private readonly mirrors: Mirrors,
    private readonly database: Database,
  ) {}

  @Allow(servicesOnly)
  connectRepository(request: ConnectRepositoryRequest) {
    return this.settings.connect(request).then((row) => Repository.create(row));
  }

  @Allow({ person: 'member', key: 'member', runner: true })
  getRepository({ project }: GetRepositoryRequest) {
    return this.settings.find(project).then((row) => Repository.create(row));
  }

  @Allow(servicesOnly)
  async checkBranch({ project, branch }: CheckBranchRequest) {
    const mirror = this.mirrors.of(await this.settings.find(project));
    if ((await mirror.listRefs('refs/heads/*')).has(`refs/heads/${branch}`)) return;
    const sentence = `${mirror.url} has no branch "${branch}"; push it there, or name another.`;
    throw new Refusal('INVALID_ARGUMENT', 'BASE_BRANCH', sentence);
  }

  @Allow(servicesOnly)
  async removeRepository({ project }: RemoveRepositoryRequest) {
    await this.database.manager.delete(RepositoryRow, { project });
  }

  @Allow({ runner: true })
  signCommit({ project }: SignCommitRequest): never {
    throw new Refusal('FAILED_PRECONDITION', 'NO_SIGNING_KEY', `${project} has no signing key.`);
  }

  @Allow({ person: 'admin' })
  async inspectRepository({ url, forge }: InspectRepositoryRequest) {
    const { remote, baseBranch } = await tryNewForge(url, forge);
    const texts = await readFiles(remote, baseBranch, TELLING_FILES);
    return { baseBranch, branches: [baseBranch], commitAuthor: '', ...suggestCommands(texts) };
  }

  @Allow(servicesOnly)
  createSampleRepository() {
    return this.samples.create();
  }
}
