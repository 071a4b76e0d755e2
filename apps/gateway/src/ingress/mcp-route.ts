import express, { type Request, type Response, type Router } from 'express';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { Refusal } from '#refusal';
import { clientOver } from '#rpc';
import { metadataOfRequest } from './call-metadata.js';
import type { Forwarder } from './forwarder.service.js';
import { sendRefusal } from './http-body.js';

/** MCP's streamable HTTP, without sessions, so that any replica can answer any request. */
export function mcpRoute(forwarder: Forwarder): Router {
  return express
    .Router()
    .post('/', (request, response) =>
      answer(forwarder, request, response).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        if (error.code === 'UNAUTHENTICATED') response.set('www-authenticate', 'Bearer');
        sendRefusal(response, error);
      }),
    )
    .all('/', (_request, response) => void response.set('allow', 'POST').sendStatus(405));
}

async function answer(forwarder: Forwarder, request: Request, response: Response): Promise<void> {
  const { signal } = new AbortController();
  const service = clientOver(ToolServiceDefinition, (rpc, bytes) =>
    forwarder.unary(rpc, { request: bytes, ...metadataOfRequest(request), signal }),
  );
  // Listing the tools authenticates every request, including MCP's initialize.
  const { tools } = await service.listTools({});
  const { toolServer } = await import('#mcp');
  const http = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const transport = new http.StreamableHTTPServerTransport({ enableJsonResponse: true });
  await toolServer(tools, service.callTool).connect(transport);
  await transport.handleRequest(request, response);
}
