// The SDK is slow to load, so import this library only when MCP is first spoken.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { CallToolRequest, Tool } from '#contracts/gateway/v1/tool';
import { VERSION } from '#installation';

type Call = (request: CallToolRequest) => Promise<{ text: string; refused: boolean }>;

/** An MCP server for these tools, which can be connected to any transport. */
export function toolServer(tools: Tool[], call: Call): Server {
  const server = new Server(
    { name: 'yardmaster', version: VERSION },
    { capabilities: { tools: {} } },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, inputSchemaJson, readOnly }) => ({
      name,
      description,
      inputSchema: JSON.parse(inputSchemaJson) as { type: 'object' },
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const argumentsJson = JSON.stringify(params.arguments ?? {});
    const { text, refused } = await call({ name: params.name, argumentsJson });
    return { content: [{ type: 'text', text }], isError: refused };
  });
  return server;
}
