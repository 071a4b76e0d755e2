import { type DescMessage, type DescMethod, fromBinary } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import type { Caller } from '#identity';
import { projectOfCard, Refusal } from '#rpc';
import { newEntryId } from './entry.id.js';
import { clip, summarise } from './request.summary.js';

export type Via = 'api' | 'tool' | 'telegram' | 'operator';

export interface AuditedCall {
  caller: Caller;
  via: Via;
  address?: string;
  method: DescMethod;
  request: Uint8Array | AsyncIterable<Uint8Array>;
}

/** A row of audit_entry. */
export interface Entry {
  id: string;
  actor_kind: string;
  actor_id: string;
  actor_name: string;
  via: Via;
  address: string;
  action: string;
  project: string;
  card: string;
  request: string;
  outcome: 'done' | 'refused' | 'unknown';
  result: string;
}

type Fields = Record<string, unknown>;

export const actionOf = ({ parent, name }: DescMethod) => `${parent.name}/${name}`;

export function actorOf(caller: Caller) {
  const name = caller.kind === 'round' ? caller.card : 'name' in caller ? caller.name : '';
  const id = 'id' in caller ? caller.id : '';
  return { actor_kind: caller.kind, actor_id: clip(id), actor_name: clip(name) };
}

export function newEntry(caller: Caller, via: Via, action: string): Entry {
  const blank = {
    address: '',
    project: '',
    card: '',
    request: '{}',
    outcome: 'unknown',
    result: '',
  } as const;
  return { id: newEntryId(), ...actorOf(caller), via, action, ...blank };
}

export function entryOf({ caller, via, address = '', method, request }: AuditedCall): Entry {
  const entry = { ...newEntry(caller, via, actionOf(method)), address: clip(address) };
  if (!(request instanceof Uint8Array)) return entry;
  const message = decode(method.input, request);
  const fields = message as Fields;
  const round = caller.kind === 'round' ? caller : undefined;
  const card = keyIn(fields.card) || (round?.card ?? '');
  // A round's card is the actor's name, which the owners of another project must not learn.
  const project = round?.project ?? (projectOfCard(card) || keyIn(fields.project));
  return { ...entry, project, card, request: summarise(reflect(method.input, message)) };
}

/** What only the answer tells: the card or project that was made, or the id of anything else. */
export function learnFrom({ input, output }: DescMethod, response: Uint8Array, entry: Entry) {
  // Most calls are about a card that they name, and decoding it would be a good part of their cost.
  if (output.name === 'Card' && input.field.card) return {};
  const fields = fromBinary(output, response) as Fields;
  const keyOf = (type: string) => (output.name === type ? keyIn(fields.key) : '');
  const made = [fields, ...Object.values(fields)].map((part) => (part as Fields | undefined)?.id);
  return {
    card: keyOf('Card') || entry.card,
    project: entry.project || keyOf('Project') || keyIn(fields.project),
    result: clip(made.find((id) => typeof id === 'string') ?? ''),
  };
}

const keyIn = (value: unknown) => (typeof value === 'string' ? clip(value, 50).toUpperCase() : '');

/** A service's decoder is more lenient, and would act on what the log could not show. */
function decode(type: DescMessage, bytes: Uint8Array) {
  try {
    return fromBinary(type, bytes);
  } catch {
    const sentence = `The request is not a valid ${type.name}; encode it from the published protos.`;
    throw new Refusal('INVALID_ARGUMENT', 'MALFORMED', sentence);
  }
}
