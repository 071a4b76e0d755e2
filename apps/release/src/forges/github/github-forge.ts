import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { ForgeSettings, HostedForge, MergeRequest, Webhook } from '../forge.js';
import { connect, gitAccess, readAccount, submoduleAuthorization } from './access.js';
import { addressOf } from './api.js';
import { listChecks, rerunChecks } from './checks.js';
import type { Client } from './client.js';
import { productionDeployment } from './deployments.js';
import { readLog } from './logs.js';
import { isQueued, Merger } from './merger.js';
import { closePull, getPull, listOpenPulls, openPull, reopenPull, updatePull } from './pulls.js';
import { changesRequested } from './reviews.js';

const checked = z.object({ head_sha: z.string() }).optional();
const Payload = z.object({ sha: z.string().optional(), check_run: checked, check_suite: checked });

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
  readonly rerunChecks = this.withClient(rerunChecks);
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

function verifyWebhook(
  headers: Record<string, string>,
  body: Buffer,
  secret: string,
): Webhook | undefined {
  const given = Buffer.from(headers['x-hub-signature-256'] ?? '');
  const right = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  if (!secret || given.length !== right.length || !timingSafeEqual(given, right)) return undefined;
  return { commit: commitOf(body) };
}

function commitOf(body: Buffer) {
  const text = body.toString();
  // A hook's content type is a form unless its owner chooses JSON.
  const json = text.startsWith('payload=') ? new URLSearchParams(text).get('payload') : text;
  try {
    const { sha, check_run: run, check_suite: suite } = Payload.parse(JSON.parse(json ?? ''));
    return sha ?? (run ?? suite)?.head_sha;
  } catch {
    // The signature is valid, so the webhook still wakes the project.
    return undefined;
  }
}
