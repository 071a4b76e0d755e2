import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { JobNetwork } from '../network/job-network.js';
import type { RoundTools } from '../programs/round-tools.js';
import { JOB_PORTS } from '../sandbox/environment.js';

/** This leaves room for a report of 1 MB, however it is escaped. */
const LARGEST_CALL = 8 * 1024 * 1024;

/** One round's MCP endpoint on the job's loopback. It has its own token; the board's stays with the runner. */
export class ToolServer {
  readonly token = randomBytes(24).toString('hex');
  url = '';
  tools?: RoundTools;
  private mcp?: Promise<typeof import('./mcp.js')>;
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch(() => response.destroy());
  });

  async listen(network: JobNetwork): Promise<void> {
    const port = await network.serve(network.namespaces ? JOB_PORTS.tools : 0, this.server);
    this.url = `http://127.0.0.1:${port}/mcp`;
  }

  /** The MCP SDK takes longer to load than the rest of a holder, and only agents need it. */
  readonly load = () => (this.mcp ??= import('./mcp.js'));

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (!this.tools || !this.admits(request)) {
      return response.writeHead(401).end('Send the token as "Authorization: Bearer …".\n');
    }
    if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end();
    if (!(Number(request.headers['content-length']) <= LARGEST_CALL)) {
      return response.writeHead(413).end('Send at most 8 MiB, with a Content-Length.\n');
    }
    const { answerMcp } = await this.load();
    const reply = await answerMcp(this.tools, this.url, await buffer(request));
    response.writeHead(reply.status, { 'content-type': 'application/json' });
    return response.end(await reply.text());
  }

  private admits({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers.authorization ?? '');
    const wanted = Buffer.from(`Bearer ${this.token}`);
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  }
}
