import { z } from 'zod';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import {
  type CallToolRequest,
  CallToolResponse,
  ToolServiceDefinition,
} from '#contracts/gateway/v1/tool';
import { type CallerOf, Signer } from '#identity';
import { Refusal } from '#rpc';
import { Allow, type Handlers, Peers, Serves } from '#service';
import { editingTools } from './editing.tools.js';
import { readingTools } from './reading.tools.js';
import { reviewTools } from './review.tools.js';
import { reportTools } from './report.tools.js';
import { roundBoard } from './round.board.js';
import { talkingTools } from './talking.tools.js';
import type { Tool } from './tool.js';

const TOOLS = [...readingTools, ...talkingTools, ...editingTools, ...reportTools, ...reviewTools];

@Serves(ToolServiceDefinition)
export class ToolController implements Handlers<ToolServiceDefinition> {
  constructor(
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  @Allow({ round: true })
  async listTools(_: unknown, round: CallerOf<'round'>) {
    const charge = await this.chargeOf(round);
    const fitting = TOOLS.filter(({ fits }) => fits?.(charge) ?? true);
    const tools = fitting.map(({ name, description, input }) => {
      const schema = z.toJSONSchema(input, { io: 'input' });
      return { name, description, inputSchemaJson: JSON.stringify(schema) };
    });
    return { tools };
  }

  @Allow({ round: true })
  async callTool({ name, argumentsJson }: CallToolRequest, round: CallerOf<'round'>) {
    const board = roundBoard(this.peers, round, await this.signer.sign(round));
    try {
      const tool = toolNamed(name);
      if (tool.fits && !tool.fits(await this.chargeOf(round))) {
        const sentence = `${name} is not for this kind of round; use the tools that you were offered.`;
        throw new Refusal('PERMISSION_DENIED', 'NOT_OFFERED', sentence);
      }
      const result = await tool.call(parse(argumentsJson), board);
      return CallToolResponse.create(
        typeof result === 'string' ? { text: result } : { conclusion: result },
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.retryable && toolNamed(name).repeatable) throw error;
      return CallToolResponse.create({ text: error.message, refused: true });
    }
  }

  private async chargeOf(round: CallerOf<'round'>) {
    const token = await this.signer.sign(round);
    return this.peers.client(RoundServiceDefinition).getCharge({}, { token });
  }
}

function toolNamed(name: string): Tool {
  const found = TOOLS.find((tool) => tool.name === name);
  if (found) return found;
  const sentence = `There is no tool "${name}"; use one of ${TOOLS.map((tool) => tool.name).join(', ')}.`;
  throw new Refusal('NOT_FOUND', 'NO_TOOL', sentence);
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json || '{}');
  } catch {
    throw new Refusal(
      'INVALID_ARGUMENT',
      'ARGUMENTS',
      'The arguments are not JSON; send one object.',
    );
  }
}
