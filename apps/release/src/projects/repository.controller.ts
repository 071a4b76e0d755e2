import * as api from '#contracts/release/v1/repository';
import { formatIdentity } from '#git';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { testNewConnection } from '../forge-settings/connection-test.js';
import { ForgeSettingsService } from '../forge-settings/forge-settings.service.js';
import { remoteOf } from '../forges/forge-classes.js';
import { refuseForgeError } from '../forges/forge-error.js';
import { readFiles } from '../git/remote-files.js';
import { chooseBase, findRepository } from '../git/repository-lookup.js';
import { CommittersService } from '../repositories/committers.service.js';
import { ForgesService } from '../repositories/forges.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { committerOf } from '../signing/commit-identity.js';
import { MARKER_FILES, suggestCommands } from './command-suggestions.js';
import { RemovalService } from './removal.service.js';
import { SamplesService } from './samples.service.js';

const MOST_BRANCHES = 500;

@Serves(api.RepositoryServiceDefinition)
export class RepositoryController implements Handlers<api.RepositoryServiceDefinition> {
  constructor(
    private readonly settings: ForgeSettingsService,
    private readonly samples: SamplesService,
    private readonly forges: ForgesService,
    private readonly committers: CommittersService,
    private readonly removal: RemovalService,
  ) {}

  @Allow(servicesOnly)
  async connectRepository(request: api.ConnectRepositoryRequest) {
    return this.messageOf(await this.settings.connect(request));
  }

  @Allow({ person: 'member', key: 'member', runner: true })
  async getRepository({ project }: api.GetRepositoryRequest) {
    return this.messageOf(await this.settings.find(project));
  }

  @Allow(servicesOnly)
  async checkBranch({ project, branch }: api.CheckBranchRequest) {
    const row = await this.settings.find(project);
    const remote = remoteOf(row.url, () => this.forges.of(row));
    const found = await findRepository(row.url, remote).catch(refuseForgeError);
    chooseBase({ ...found, defaultBranch: row.baseBranch }, branch);
  }

  @Allow(servicesOnly)
  removeRepository({ project }: api.RemoveRepositoryRequest) {
    return this.removal.remove(project);
  }

  @Allow({ runner: true })
  async signCommit({ project, commit }: api.SignCommitRequest) {
    const { sign, ...identity } = await this.committers.of(await this.settings.find(project));
    if (!sign) {
      const sentence = `${project} does not sign its commits; an owner can turn that on in its settings.`;
      throw new Refusal('FAILED_PRECONDITION', 'NO_SIGNING_KEY', sentence);
    }
    if (committerOf(commit) !== formatIdentity(identity)) {
      const sentence = `Only an unsigned commit whose committer is ${formatIdentity(identity)} is signed; write the commit again with that identity.`;
      throw new Refusal('INVALID_ARGUMENT', 'BAD_COMMIT', sentence);
    }
    return { signature: await sign(commit).catch(refuseForgeError) };
  }

  @Allow({ person: 'admin' })
  async inspectRepository({ url, forge }: api.InspectRepositoryRequest) {
    const { remote, found, identity } = await testNewConnection(url, forge);
    const baseBranch = chooseBase(found, found.defaultBranch ?? found.branches[0] ?? '');
    const texts = await readFiles(remote, baseBranch, MARKER_FILES);
    const branches = [...new Set([baseBranch, ...found.branches])].slice(0, MOST_BRANCHES);
    const commitAuthor = formatIdentity(identity);
    return { baseBranch, branches, commitAuthor, ...suggestCommands(texts) };
  }

  @Allow(servicesOnly)
  createSampleRepository() {
    return this.samples.create();
  }

  private async messageOf(row: RepositoryEntity): Promise<api.Repository> {
    const { id, project, forge, url, baseBranch, signCommits: signsCommits } = row;
    const commitAuthor = await this.committers.identityOf(row);
    return { id, project, forge, url, baseBranch, commitAuthor, signsCommits };
  }
}
