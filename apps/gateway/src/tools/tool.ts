import { z } from 'zod';
import type { Conclusion } from '#contracts/gateway/v1/tool';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import type { ToolBoard } from './tool.board.js';

/** An agent in its round, or a person's own assistant with a key. */
export type ToolUser = CallerOf<'round' | 'key'>;

interface Offer {
  name: string;
  /** What a round is told of it. Unset, no round has it. */
  forRound?: string;
  /** What an assistant is told of it. Unset, no key has it. */
  forKey?: string;
  /** Which rounds are offered it and may call it. Unset, all. Runners keep one list for each kind. */
  fits?: (kind?: string) => boolean;
  /** It changes nothing, so an assistant need not ask before it calls. */
  readOnly?: boolean;
  /** A repeat is harmless, so an outage is left to the runner, which calls until it is over. */
  repeatable?: boolean;
}

/** One row of the table of tools. `call` returns the text that its user reads, or how a round ends. */
export interface Tool extends Offer {
  /** What it accepts is the same for all users of a kind. */
  inputOf(user: ToolUser): z.ZodType;
  call(args: unknown, board: ToolBoard, user: ToolUser): Promise<string | Conclusion>;
}

interface ToolRow<Shape extends z.ZodRawShape> extends Offer {
  input: Shape;
  /** Optional arguments that a round is not offered. */
  keysOnly?: (keyof Shape)[];
  call(args: z.output<z.ZodObject<Shape>>, board: ToolBoard): Promise<string | Conclusion>;
}

export const cardKey = z.string().regex(/^[A-Za-z]+-\d+$/, 'expected a card key, such as C-42');

// A key has no card or project of its own, and names each of these three.
/** A round may leave it out. */
export const ownCardByDefault = cardKey.describe("A card's key, such as C-42.");
/** A round is not asked for it. */
export const ownCard = cardKey.describe("A card's key, such as C-42.");
/** A round is not asked for it. */
export const ownProject = z.string().min(1).describe("A project's key, from list_projects.");

/** Unknown arguments are refused, so that a misspelt one is not quietly without effect. */
export function tool<Shape extends z.ZodRawShape>(row: ToolRow<Shape>): Tool {
  const inputOf = (user: ToolUser): z.ZodType =>
    user.kind === 'key' ? z.strictObject(row.input) : roundInput(row, user);
  return {
    ...row,
    inputOf,
    call(args, board, user) {
      const { success, data, error } = inputOf(user).safeParse(args);
      if (success) return row.call(data as z.output<z.ZodObject<Shape>>, board);
      const text = `Nothing was done; correct the arguments of ${row.name}:\n${z.prettifyError(error)}`;
      throw new Refusal('INVALID_ARGUMENT', 'ARGUMENTS', text);
    },
  };
}

function roundInput<Shape extends z.ZodRawShape>(
  { input, keysOnly }: ToolRow<Shape>,
  { card, project }: CallerOf<'round'>,
): z.ZodType {
  const asked: Record<string, z.core.$ZodType> = {};
  const implied: Record<string, string> = {};
  for (const [name, field] of Object.entries(input)) {
    if (keysOnly?.includes(name)) continue;
    if (field === ownProject) implied[name] = project;
    else if (field === ownCard) implied[name] = card;
    else if (field !== ownCardByDefault) asked[name] = field;
    else {
      const description = "A card's key, such as C-42. Leave it out for your own card.";
      asked[name] = cardKey.optional().describe(description);
      implied[name] = card;
    }
  }
  return z.strictObject(asked).transform((args) => ({ ...implied, ...args }));
}
