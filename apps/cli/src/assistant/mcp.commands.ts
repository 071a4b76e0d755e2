import type { Command } from 'commander';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { client } from '../api/client.js';
import { fail } from '../terminal/output.js';

export function addCommands(program: Command): void {
  program
    .command('mcp')
    .description(
      "offer the board's tools to your own assistant, by MCP on standard input and output",
    )
    .action(async () => {
      // Without a key the CLI acts as the person, whose rights an assistant must not have.
      if (process.env.YARDMASTER_TOKEN === undefined) {
        throw new Error(
          'An assistant needs a key of its own; set YARDMASTER_TOKEN to one from `yardmaster key create`.',
        );
      }
      const service = client(ToolServiceDefinition);
      const { tools } = await service.listTools({});
      const { toolServer } = await import('#mcp');
      const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
      const transport = new StdioServerTransport();
      transport.onerror = ({ message }) =>
        fail(`The assistant's input cannot be read (${message}); send one JSON message to a line.`);
      await toolServer(tools, service.callTool).connect(transport);
    });
}
