import type {
  ConnectRepositoryRequest,
  GetRepositoryRequest,
  InspectRepositoryRequest,
} from '#contracts/release/v1/repository';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import { Allow, type Handlers, noSuchProject, Serves, servicesOnly } from '#service';
import { readFiles } from '../git-forge/file.reader.js';
import { findRepository } from '../git-forge/repository.finder.js';
import { suggestCommands, TELLING_FILES } from './command.suggestions.js';
import { RepositoryRow } from './repository.entity.js';
import { Samples } from './samples.js';

@Serves(RepositoryServiceDefinition)
export class RepositoryController implements Handlers<RepositoryServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly samples: Samples,
  ) {}

  /** The board's transaction may roll back after this call, so a repeat replaces the row. */
  @Allow(servicesOnly)
  async connectRepository({ project, url }: ConnectRepositoryRequest) {
    const repository: RepositoryRow = { project, forge: 'git', ...(await findRepository(url)) };
    await this.database.manager.upsert(RepositoryRow, repository, ['project']);
    return repository;
  }

  @Allow({ person: 'member', key: 'member', runner: true })
  async getRepository({ project }: GetRepositoryRequest) {
    const repository = await this.database.manager.findOneBy(RepositoryRow, { project });
    if (!repository) throw noSuchProject(project);
    return repository;
  }

  @Allow({ person: 'admin' })
  async inspectRepository({ url }: InspectRepositoryRequest) {
    const found = await findRepository(url);
    const texts = await readFiles(found, TELLING_FILES);
    return { baseBranch: found.baseBranch, ...suggestCommands(texts) };
  }

  @Allow(servicesOnly)
  createSampleRepository() {
    return this.samples.create();
  }
}
