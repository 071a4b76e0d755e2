import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { toolServer } from '#mcp';
import type { RoundTools } from '../programs/round-tools.js';

/** The transport requires these headers, and a plain `curl -d` does not send them. */
const HEADERS = {
  accept: 'application/json, text/event-stream',
  'content-type': 'application/json',
};

/**
 * Answers one request, with no session and in plain JSON. A holder of release 0.1.0 loads this file
 * at its agent's first call, perhaps after an upgrade, so keep its path and this signature.
 */
export async function answerMcp(tools: RoundTools, url: string, body: Buffer): Promise<Response> {
  const server = toolServer(tools.list(), ({ name, argumentsJson }) =>
    tools.call(name, JSON.parse(argumentsJson) as Record<string, unknown>),
  );
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(new Request(url, { method: 'POST', headers: HEADERS, body }));
}
