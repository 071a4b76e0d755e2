import * as api from '#contracts/gateway/v1/tool';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { Forwarder } from '../ingress/forwarder.service.js';
import { boardTools } from './board-tools.js';
import { conversationTools } from './conversation-tools.js';
import { editingTools } from './editing-tools.js';
import { readingTools } from './reading-tools.js';
import { reportTools } from './report-tools.js';
import { reviewTools } from './review-tools.js';
import { toolClients } from './tool-clients.js';
import type { Tool, ToolUser } from './tool.js';

const TOOLS = [
  ...boardTools,
  ...readingTools,
  ...conversationTools,
  ...editingTools,
  ...reportTools,
  ...reviewTools,
];

@Serves(api.ToolServiceDefinition)
export class ToolController implements Handlers<api.ToolServiceDefinition> {
  constructor(private readonly forwarder: Forwarder) {}

  @Allow({ round: true, key: true })
  listTools(_: unknown, user: ToolUser) {
    const offered = toolsOf(user).filter((tool) => isOffered(tool, user));
    const tools = offered.map((tool) => ({
      name: tool.name,
      description: descriptionOf(tool, user) ?? '',
      inputSchemaJson: tool.schemaFor(user),
      readOnly: tool.readOnly ?? false,
    }));
    return { tools };
  }

  @Allow({ round: true, key: true })
  async callTool({ name, argumentsJson }: api.CallToolRequest, user: ToolUser) {
    const clients = toolClients((rpc, request) =>
      this.forwarder.callAs(user, 'tool', rpc, request),
    );
    try {
      const tool = toolNamed(name, user);
      if (!isOffered(tool, user)) {
        const sentence = `${name} is not for this kind of round; use the tools that you were offered.`;
        throw new Refusal('PERMISSION_DENIED', 'NOT_OFFERED', sentence);
      }
      const result = await tool.call(parse(argumentsJson), clients, user);
      return api.CallToolResponse.create(
        typeof result === 'string' ? { text: result } : { conclusion: result },
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.retryable && toolNamed(name, user).repeatable) throw error;
      return api.CallToolResponse.create({ text: error.message, refused: true });
    }
  }
}

const isOffered = ({ offeredIn }: Tool, user: ToolUser) =>
  user.kind === 'key' || (offeredIn?.(user.task) ?? true);

const descriptionOf = (tool: Tool, { kind }: ToolUser) =>
  kind === 'key' ? tool.forKey : tool.forRound;

const toolsOf = (user: ToolUser) => TOOLS.filter((tool) => descriptionOf(tool, user));

function toolNamed(name: string, user: ToolUser): Tool {
  const tools = toolsOf(user);
  const found = tools.find((tool) => tool.name === name);
  if (found) return found;
  const sentence = `There is no tool "${name}"; use one of ${tools.map((tool) => tool.name).join(', ')}.`;
  throw new Refusal('NOT_FOUND', 'NO_TOOL', sentence);
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json || '{}');
  } catch {
    const sentence = 'The arguments are not JSON; send one object.';
    throw new Refusal('INVALID_ARGUMENT', 'ARGUMENTS', sentence);
  }
}
