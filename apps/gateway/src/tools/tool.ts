import { z } from 'zod';
import type { Charge } from '#contracts/board/v1/round';
import type { Conclusion } from '#contracts/gateway/v1/tool';
import { Refusal } from '#rpc';
import type { RoundBoard } from './round.board.js';

/** One row of the table of tools. `call` returns the text that the agent reads, or how its round ends. */
export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
  /** Whether a round is offered it and may call it. Unset, all are. */
  fits?: (charge: Charge) => boolean;
  /** A repeat is harmless, so an outage is left to the runner, which calls until it is over. */
  repeatable?: boolean;
  call(args: unknown, board: RoundBoard): Promise<string | Conclusion>;
}

interface ToolRow<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  fits?: Tool['fits'];
  repeatable?: boolean;
  call(args: z.output<z.ZodObject<Shape>>, board: RoundBoard): Promise<string | Conclusion>;
}

/** Unknown arguments are refused, so that a misspelt one is not quietly without effect. */
export function tool<Shape extends z.ZodRawShape>(row: ToolRow<Shape>): Tool {
  const input = z.strictObject(row.input);
  return {
    ...row,
    input,
    call(args, board) {
      const { success, data, error } = input.safeParse(args);
      if (success) return row.call(data, board);
      const text = `Nothing was done; correct the arguments of ${row.name}:\n${z.prettifyError(error)}`;
      throw new Refusal('INVALID_ARGUMENT', 'ARGUMENTS', text);
    },
  };
}

export const cardKey = z.string().regex(/^[A-Za-z]+-\d+$/, 'expected a card key, such as C-42');
export const ownCardByDefault = cardKey
  .optional()
  .describe("A card's key, such as C-42. Leave it out for your own card.");
