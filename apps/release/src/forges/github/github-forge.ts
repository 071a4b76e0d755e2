import type { ForgeSettings, HostedForge, MergeRequest } from '../forge.js';
import { connect, gitAccess, readAccount, submoduleAuthorization } from './access.js';
import { addressOf } from './api.js';
import { listChecks } from './checks.js';
import type { Client } from './client.js';
import { productionDeployment } from './deployments.js';
import { readLog } from './logs.js';
import { isQueued, Merger } from './merger.js';
import { closePull, getPull, listOpenPulls, openPull, reopenPull, updatePull } from './pulls.js';
import { changesRequested } from './reviews.js';
import { verifyWebhook } from './webhooks.js';

/** GitHub and its Enterprise Server. */
export class GitHubForge implements HostedForge {
  readonly verifyWebhook = verifyWebhook;
  readonly connect = this.withClient((client) => connect(client, this.settings));
  readonly gitAccess = this.withClient((client) => gitAccess(client, this.settings.url));
  readonly submoduleAuthorization = this.withClient(submoduleAuthorization);
  readonly account = this.withClient((client) => readAccount(client, this.settings.url));
  readonly openPull = this.withClient(openPull);
  readonly updatePull = this.withClient(updatePull);
  readonly closePull = this.withClient(closePull);
  readonly reopenPull = this.withClient(reopenPull);
  readonly listOpenPulls = this.withClient(listOpenPulls);
  readonly getPull = this.withClient(getPull);
  readonly listChecks = this.withClient(listChecks);
  readonly readLog = this.withClient(readLog);
  readonly changesRequested = this.withClient(changesRequested);
  readonly isQueued = this.withClient(isQueued);
  readonly deployment = this.withClient(productionDeployment);
  readonly merge = this.withClient((client, request: MergeRequest) => {
    this.merger ??= new Merger(client, this.settings.mergeMethod);
    return this.merger.merge(request);
  });

  private client?: Promise<Client>;
  private merger?: Merger;

  constructor(readonly settings: ForgeSettings) {}

  /** The client is made on first use, so an installation without GitHub never loads Octokit. */
  private withClient<Args extends unknown[], T>(
    call: (client: Client, ...args: Args) => Promise<T>,
  ) {
    return async (...args: Args) => {
      this.client ??= import('./client.js').then(
        ({ Client }) => new Client(addressOf(this.settings), this.settings.credential),
      );
      return call(await this.client, ...args);
    };
  }
}
