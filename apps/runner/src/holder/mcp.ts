import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '#installation';
import type { RoundTools } from './round.tools.js';

/** What the transport insists on, and a plain `curl -d` does not send. */
const HEADERS = {
  accept: 'application/json, text/event-stream',
  'content-type': 'application/json',
};

/** Answers one request, with no session and in plain JSON. */
export async function answerMcp(tools: RoundTools, url: string, body: Buffer): Promise<Response> {
  const server = new Server(
    { name: 'yardmaster', version: VERSION },
    { capabilities: { tools: {} } },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.list().map(({ name, description, inputSchemaJson }) => ({
      name,
      description,
      inputSchema: JSON.parse(inputSchemaJson) as { type: 'object' },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, refused } = await tools.call(params.name, params.arguments ?? {});
    return { content: [{ type: 'text', text }], isError: refused };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(new Request(url, { method: 'POST', headers: HEADERS, body }));
}
