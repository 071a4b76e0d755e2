import { ForgeError } from '../forge-error.js';
import type { MergeAnswer, MergeMethod, MergeRequest } from '../forge.js';
import type { Client } from './client.js';
import { answered, refusedSentence } from './errors.js';
import { readPull } from './pulls.js';

const MERGE_ASYNC = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';

const QUEUE_QUERY = `query ($id: ID!) {
  node(id: $id) { ... on PullRequest { state isMergeQueueEnabled isInMergeQueue } }
}`;

interface Queue {
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
}

interface Result {
  status: 'pending' | 'merged' | 'enqueued' | 'failed';
  details: { message: string; uuid?: string; expected_head_sha?: string };
}

/** Merges in the background where GitHub can, through its merge queue if the base has one. */
export class Merger {
  /**
   * The merge in progress for each pull request; an entry without a `uuid` is in the merge queue.
   * Losing this map costs one more try, since GitHub never runs two merges of one pull request.
   */
  private readonly started = new Map<number, { head: string; uuid?: string }>();

  constructor(
    private readonly client: Client,
    private readonly method: MergeMethod,
  ) {}

  async merge(request: MergeRequest): Promise<MergeAnswer> {
    const { number, head, base } = request;
    const pull = await readPull(this.client, number);
    if (pull.state !== 'open' || pull.head.sha !== head) this.started.delete(number);
    if (pull.head.sha !== head) return 'overtaken';
    if (pull.merged) return 'merged';
    if (pull.state !== 'open')
      throw refused(`Pull request #${number} was closed on GitHub; reopen it to merge it.`);
    if (pull.base.ref !== base.branch) {
      throw refused(
        `Pull request #${number} now leads into ${pull.base.ref}; set its base back to ${base.branch} on GitHub.`,
      );
    }
    const started = this.started.get(number);
    if (started?.head === head && started.uuid) return this.follow(request, started.uuid);

    const queue = await readQueue(this.client, pull.node_id);
    if (queue.isInMergeQueue) this.started.set(number, { head });
    if (queue.isInMergeQueue || queue.state !== 'OPEN') return 'not_yet';
    if (this.started.delete(number) && started?.head === head) {
      throw refused(
        `GitHub's merge queue dropped pull request #${number}; see why on its page, then try again.`,
      );
    }
    if (pull.mergeable === null) return 'not_yet';
    // The head contains the base as it was judged, so a conflict means that the base has moved.
    if (!pull.mergeable) return 'overtaken';
    return this.start(request, queue.isMergeQueueEnabled);
  }

  private async start(request: MergeRequest, queued: boolean) {
    const how = queued
      ? { merge_action: 'merge_queue' }
      : { merge_action: 'direct_merge', ...this.commit(request) };
    let result;
    try {
      result = await this.call(`PUT ${MERGE_ASYNC}`, request, { sha: request.head, ...how });
    } catch (error) {
      // Enterprise Server has no such route.
      if (answered(error, 404)) return this.mergeAtOnce(request);
      if (!answered(error, 400, 409)) throw error;
      result = error.reply.data as Result;
    }
    const { uuid, expected_head_sha: head } = result.details;
    if (!uuid) return this.conclude(request, result);
    // Somebody else is merging another head, so wait for that to end.
    if (head !== request.head) return 'not_yet';
    this.started.set(request.number, { head, uuid });
    return this.follow(request, uuid);
  }

  private async follow(request: MergeRequest, uuid: string) {
    try {
      const result = await this.call(`GET ${MERGE_ASYNC}/{uuid}`, request, { uuid });
      return await this.conclude(request, result);
    } catch (error) {
      // GitHub keeps a result for only a day.
      if (!answered(error, 404)) throw error;
      this.started.delete(request.number);
      return 'not_yet';
    }
  }

  private async conclude({ number, head }: MergeRequest, result: Result): Promise<MergeAnswer> {
    const { status, details } = result;
    if (status === 'enqueued') this.started.set(number, { head });
    if (status === 'pending' || status === 'enqueued') return 'not_yet';
    this.started.delete(number);
    if ((await readPull(this.client, number)).head.sha !== head) return 'overtaken';
    if (status === 'merged') return 'merged';
    throw refused(refusedSentence(details.message));
  }

  private async mergeAtOnce(request: MergeRequest): Promise<MergeAnswer> {
    try {
      await this.client.api.request('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge', {
        ...this.client.repository,
        ...this.commit(request),
        pull_number: request.number,
        sha: request.head,
      });
      return 'merged';
    } catch (error) {
      if (answered(error, 409)) return 'overtaken';
      if (answered(error, 405) && /base branch was modified/i.test(error.message))
        return 'overtaken';
      throw error;
    }
  }

  private commit({ title, trailers }: MergeRequest) {
    const body = trailers.length > 0 && { commit_message: trailers.join('\n') };
    return { merge_method: this.method, commit_title: title, ...body };
  }

  private async call(route: string, { number }: MergeRequest, parameters: object) {
    const { api, repository } = this.client;
    return (await api.request(route, { ...repository, pull_number: number, ...parameters }))
      .data as Result;
  }
}

export async function isQueued(client: Client, number: number): Promise<boolean> {
  const queue = await readQueue(client, (await readPull(client, number)).node_id);
  return queue.isInMergeQueue || queue.state === 'MERGED';
}

async function readQueue({ api }: Client, id: string): Promise<Queue> {
  return (await api.graphql<{ node: Queue }>(QUEUE_QUERY, { id })).node;
}

const refused = (sentence: string) => new ForgeError('refused', sentence);
