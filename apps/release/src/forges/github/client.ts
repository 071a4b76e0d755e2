import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import type { ForgeError } from '../forge-error.js';
import type { ForgeSettings } from '../forge.js';
import { type Address, fetchInTime } from './api.js';
import { conditionalReads } from './conditional-reads.js';
import { Credential } from './credential.js';
import { answered, errorOf, type Reply, unreachable } from './errors.js';

const Api = Octokit.plugin(paginateRest, throttling, retry, conditionalReads);

/** Octokit for one repository. Every failed request throws a ForgeError. */
export class Client {
  readonly api: InstanceType<typeof Api>;
  readonly repository: Address['repository'];
  readonly credential: Credential;
  private rateLimit?: ForgeError;

  constructor({ apiUrl, cloud, repository }: Address, credential: ForgeSettings['credential']) {
    this.api = new Api({
      baseUrl: apiUrl,
      userAgent: 'yardmaster',
      request: { fetch: fetchInTime },
      // Retry once, quickly. After that the card shows the error, and the next poll tries again.
      retry: {
        retries: 1,
        retryAfterBaseValue: 200,
        doNotRetry: [400, 401, 403, 404, 410, 422, 429],
      },
      // Writes are spaced out for the secondary limits, which an Enterprise Server has off by default.
      throttle: {
        enabled: cloud,
        id: repository.owner,
        onRateLimit: () => false,
        onSecondaryRateLimit: () => false,
      },
    });
    this.repository = repository;
    this.credential = new Credential(credential, repository, this.api.request);

    this.api.hook.wrap('request', async (request, options) => {
      if (this.rateLimit?.retryTime && this.rateLimit.retryTime > new Date()) throw this.rateLimit;
      options.headers['x-github-api-version'] = '2022-11-28';
      options.headers.authorization ??= `token ${await this.credential.token()}`;
      // A failed write may have taken effect, so its caller checks before it retries.
      options.request = { ...options.request, ...(options.method !== 'GET' && { retries: 0 }) };
      let response;
      try {
        response = await request(options);
      } catch (error) {
        const { response: reply, message } = error as Error & { response?: Reply };
        throw reply ? this.remember(errorOf(reply)) : unreachable(message);
      }
      // Octokit returns a truncated reply as text, which would look like an empty list.
      if (typeof response.data !== 'object') throw unreachable('its reply is not JSON');
      if ((response.data as { errors?: unknown }).errors) throw this.remember(errorOf(response));
      return response;
    });
  }

  private remember(error: ForgeError) {
    if (error.kind === 'rate_limit') this.rateLimit = error;
    if (answered(error, 401)) this.credential.forget();
    return error;
  }
}
