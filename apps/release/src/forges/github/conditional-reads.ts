import type { Octokit } from '@octokit/core';
import { LRUCache } from 'lru-cache';
import { PAGE_SIZE } from './api.js';
import type { Reply } from './errors.js';

/** GitHub describes a pull request in some 20 kB, so this holds 500 and their checks. */
const CACHE_CHARACTERS = 48_000_000;

/** Sends each read with the ETag of its last reply: a 304 costs nothing of the hourly limit. */
export function conditionalReads(octokit: Octokit) {
  const cache = new LRUCache<string, { etag: string; link?: string; json: string }>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ json }, url) => json.length + url.length,
  });
  octokit.hook.wrap('request', async (request, options) => {
    if (options.method !== 'GET' || options.request.parseSuccessResponseBody === false) {
      return request(options);
    }
    const { url } = octokit.request.endpoint.parse(options);
    const known = cache.get(url);
    if (known) options.headers['if-none-match'] = known.etag;
    try {
      const response = await request(options);
      const { etag, link } = response.headers;
      const data: unknown = response.data;
      // A full last page can gain a next one without changing.
      const mayGrow = Array.isArray(data) && data.length === PAGE_SIZE && !link?.includes('"next"');
      if (etag && !mayGrow && typeof data === 'object')
        cache.set(url, { etag, link, json: JSON.stringify(data) });
      else cache.delete(url);
      return response;
    } catch (error) {
      if (!known || (error as { response?: Reply }).response?.status !== 304) throw error;
      return {
        url,
        status: 200,
        headers: { link: known.link },
        data: JSON.parse(known.json) as unknown,
      };
    }
  });
}
