import {
  CreateElicitationRequest,
  type CreateElicitationResponse,
} from '@agentclientprotocol/sdk/unstable';
import type { Requests } from '../requests.js';

type Choices = { const: string; title?: string | null }[];
type Value = string | number | boolean | string[];

/** The parts of a field's schema that matter here, whatever its type. */
interface Field {
  type: string;
  title?: string | null;
  description?: string | null;
  enum?: string[] | null;
  oneOf?: Choices | null;
  items?: { enum?: string[]; anyOf?: Choices };
}

const YES_OR_NO = [{ const: 'Yes' }, { const: 'No' }];

/** Puts an agent's form to a person, one question for each field. */
export async function fillForm(
  form: CreateElicitationRequest,
  requests: Requests,
  signal: AbortSignal,
): Promise<CreateElicitationResponse> {
  if (!CreateElicitationRequest.isForm(form)) return { action: 'decline' };
  const { properties, required } = form.requestedSchema;
  const fields = Object.entries(properties ?? {}) as [string, Field][];
  const questions: { name: string; field: Field; other?: string }[] = [];
  for (const [name, field] of fields) {
    const last = questions.at(-1);
    // An optional text after a choice is the place for an answer that is not among its options.
    const free = field.type === 'string' && !choicesOf(field) && !required?.includes(name);
    if (free && last && choicesOf(last.field) && !last.other) last.other = name;
    else questions.push({ name, field });
  }

  const content: Record<string, Value> = {};
  for (const { name, field, other } of questions) {
    const choices = choicesOf(field) ?? [];
    const options = choices.map((choice) => choice.title ?? choice.const);
    const own = field.description ?? (questions.length > 1 ? (field.title ?? name) : undefined);
    const text = [...new Set([form.message, own])].filter(Boolean).join('\n\n');
    const reply = await requests.ask({ kind: 'question', text, options }, signal);
    if (!reply) return { action: 'cancel' };
    const chosen = choices[options.indexOf(reply.answer)]?.const;
    if (chosen === undefined && other) content[other] = reply.answer;
    else content[name] = valueOf(field, chosen ?? reply.answer);
  }
  return { action: 'accept', content };
}

function choicesOf({ type, oneOf, items, enum: names }: Field): Choices | undefined {
  if (type === 'boolean') return YES_OR_NO;
  return oneOf ?? items?.anyOf ?? (names ?? items?.enum)?.map((name) => ({ const: name }));
}

function valueOf({ type }: Field, answer: string): Value {
  if (type === 'array') return [answer];
  if (type === 'boolean') return /^(y|yes|true)$/i.test(answer.trim());
  return type !== 'string' && Number.isFinite(Number(answer)) ? Number(answer) : answer;
}
