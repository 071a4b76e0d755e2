import type { ForgeCheck, ForgeSettings, HostedForge, MergeRequest, PullFields } from '../forge.js';
import { connect, gitAccess, readAccount, submoduleAuthorization } from './access.js';
import { addressOf } from './api.js';
import { listChecks } from './checks.js';
import type { Client } from './client.js';
import { productionDeployment } from './deployments.js';
import { readLog } from './logs.js';
import { isQueued, Merger } from './merger.js';
import {
  closePull,
  listOpenPulls,
  openPull,
  readPull,
  reopenPull,
  toForgePull,
  updatePull,
} from './pulls.js';
import { changesRequested } from './reviews.js';
import { verifyWebhook } from './webhooks.js';

/** GitHub and its Enterprise Server. */
export class GitHubForge implements HostedForge {
  readonly verifyWebhook = verifyWebhook;
  private loaded?: Promise<Client>;
  private merger?: Merger;

  constructor(readonly settings: ForgeSettings) {}

  async connect() {
    return connect(await this.client(), this.settings);
  }

  async gitAccess() {
    return gitAccess(await this.client(), this.settings.url);
  }

  async submoduleAuthorization(url: string) {
    return submoduleAuthorization(await this.client(), url);
  }

  async account() {
    return readAccount(await this.client(), this.settings.url);
  }

  async merge(request: MergeRequest) {
    const client = await this.client();
    this.merger ??= new Merger(client, this.settings.mergeMethod);
    return this.merger.merge(request);
  }

  async isQueued(number: number) {
    return isQueued(await this.client(), number);
  }

  async openPull(branch: string, fields: PullFields) {
    return openPull(await this.client(), branch, fields);
  }

  async updatePull(number: number, fields: Partial<PullFields>) {
    return updatePull(await this.client(), number, fields);
  }

  async closePull(number: number, comment: string) {
    return closePull(await this.client(), number, comment);
  }

  async reopenPull(number: number) {
    return reopenPull(await this.client(), number);
  }

  async listOpenPulls() {
    return listOpenPulls(await this.client());
  }

  async getPull(number: number) {
    return toForgePull(await readPull(await this.client(), number));
  }

  async listChecks(commit: string) {
    return listChecks(await this.client(), commit);
  }

  async readLog(check: ForgeCheck) {
    return readLog(await this.client(), check);
  }

  async changesRequested(number: number) {
    return changesRequested(await this.client(), number);
  }

  async deployment(commit: string) {
    return productionDeployment(await this.client(), commit);
  }

  /** An installation with no project on GitHub never loads Octokit. */
  private client() {
    return (this.loaded ??= import('./client.js').then(
      ({ Client }) => new Client(addressOf(this.settings), this.settings.credential),
    ));
  }
}
