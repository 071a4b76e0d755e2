import type { IncomingMessage, ServerResponse } from 'node:http';

/** Stands before the scripted model, for what that cannot do: headers, and Codex's namespaces. */
export class ModelFront {
  /** While set, every request is refused as a weekly plan's is. */
  limitedUntil?: Date;
  /** The bodies of the requests so refused. */
  readonly refused: string[] = [];

  async handleRequest(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    if (this.limitedUntil) {
      const reset = Math.ceil(this.limitedUntil.getTime() / 1000);
      this.refused.push(Buffer.concat(await request.toArray()).toString());
      response.writeHead(429, {
        'content-type': 'application/json',
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': reset,
        'anthropic-ratelimit-unified-representative-claim': 'seven_day',
      });
      const error = { type: 'rate_limit_error', code: 429, message: 'Rate limit reached.' };
      response.end(JSON.stringify({ type: 'error', error }));
      return true;
    }
    if (request.url?.endsWith('/responses')) {
      const write = response.write.bind(response);
      response.write = (chunk) =>
        write(String(chunk).replace(/"name":"(mcp__\w+?)__/g, '"namespace":"$1","name":"'));
    }
    return false;
  }
}
