import { z } from 'zod';
import type { Conclusion } from '#contracts/gateway/v1/tool';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import type { ToolClients } from './tool-clients.js';

/** An agent in its round, or a person's own assistant with a key. */
export type ToolUser = CallerOf<'round' | 'key'>;

interface ToolInfo {
  name: string;
  /** The description for a round. Without one, rounds do not get the tool. */
  forRound?: string;
  /** The description for an assistant. Without one, keys do not get the tool. */
  forKey?: string;
  /** Limits the tool to some kinds of round. */
  offeredIn?: (kind?: string) => boolean;
  /** The tool changes nothing, so an assistant need not ask before calling it. */
  readOnly?: boolean;
  /** The tool is idempotent, so an outage is passed on to the runner, which retries. */
  repeatable?: boolean;
}

/** An MCP tool. `call` returns the text for its user, or the round's conclusion. */
export interface Tool extends ToolInfo {
  /** The JSON Schema of the arguments, as text. */
  schemaFor(user: ToolUser): string;
  call(args: unknown, clients: ToolClients, user: ToolUser): Promise<string | Conclusion>;
}

interface ToolDefinition<Shape extends z.ZodRawShape> extends ToolInfo {
  input: Shape;
  /** Optional arguments that a round is not offered. */
  keysOnly?: (keyof Shape)[];
  call(args: z.output<z.ZodObject<Shape>>, clients: ToolClients): Promise<string | Conclusion>;
}

export const cardKey = z.string().regex(/^[A-Za-z]+-\d+$/, 'expected a card key, such as C-42');

// A key has no card or project of its own, so it must always give these three arguments.
/** A round may omit this argument, and then gets its own card. */
export const ownCardByDefault = cardKey.describe("A card's key, such as C-42.");
/** A round does not see this argument, which is filled in for it. */
export const ownCard = cardKey.describe("A card's key, such as C-42.");
/** A round does not see this argument, which is filled in for it. */
export const ownProject = z.string().min(1).describe("A project's key, from list_projects.");

/** Defines a tool. Unknown arguments are refused, so that a misspelt one is not silently ignored. */
export function tool<Shape extends z.ZodRawShape>(definition: ToolDefinition<Shape>): Tool {
  const inputOf = (user: ToolUser): z.ZodType =>
    user.kind === 'key' ? z.strictObject(definition.input) : roundInput(definition, user);
  // A schema depends only on the kind of user, and every agent's start waits for all of them.
  const schemas: Partial<Record<ToolUser['kind'], string>> = {};
  return {
    ...definition,
    schemaFor: (user) =>
      (schemas[user.kind] ??= JSON.stringify(z.toJSONSchema(inputOf(user), { io: 'input' }))),
    call(args, clients, user) {
      const { success, data, error } = inputOf(user).safeParse(args);
      if (success) return definition.call(data as z.output<z.ZodObject<Shape>>, clients);
      const text = `Nothing was done; correct the arguments of ${definition.name}:\n${z.prettifyError(error)}`;
      throw new Refusal('INVALID_ARGUMENT', 'ARGUMENTS', text);
    },
  };
}

function roundInput<Shape extends z.ZodRawShape>(
  { input, keysOnly }: ToolDefinition<Shape>,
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
