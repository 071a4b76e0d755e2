import { type DescMessage, type DescMethod, fromBinary, type Message } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import { randomUUID } from 'node:crypto';
import type { Caller } from '#identity';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { clip, summarise } from './request-summary.js';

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
  target: string;
}

export type Fields = Record<string, unknown>;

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
    target: '',
  } as const;
  return { id: newEntryId(), ...actorOf(caller), via, action, ...blank };
}

/** Decodes the request. Returns undefined for a stream of requests. */
export function requestOf({ method, request }: AuditedCall): Message | undefined {
  return request instanceof Uint8Array ? decode(method.input, request) : undefined;
}

export function entryOf(call: AuditedCall, message = requestOf(call)): Entry {
  const { caller, via, address = '', method } = call;
  const entry = { ...newEntry(caller, via, actionOf(method)), address: clip(address) };
  if (!message) return entry;
  const fields = message as Fields;
  const round = caller.kind === 'round' ? caller : undefined;
  const card = keyIn(fields.card) || (round?.card ?? '');
  // A round's entries stay in its own project, so other projects' owners never see its card.
  const project = round?.project ?? (projectOfCard(card) || keyIn(fields.project));
  const shown = namesSecret(method) ? { ...message, name: '***' } : message;
  return { ...entry, project, card, request: summarise(reflect(method.input, shown)) };
}

/** A secret's value may be pasted as its name, so the name is masked until the call succeeds. */
const namesSecret = ({ parent, input }: DescMethod) =>
  parent.name === 'SecretService' && 'name' in input.field;

/** Decodes the response. Returns undefined if it would add nothing to the entry. */
export function responseOf({ input, output }: DescMethod, response: Uint8Array) {
  // A request that names its card needs nothing from the Card that it gets back.
  return output.name === 'Card' && input.field.card ? undefined : fromBinary(output, response);
}

/** Extracts what only the response has: a new card's or project's key, or another id and name. */
export function detailsFromResponse(
  method: DescMethod,
  entry: Entry,
  request?: Message,
  answer?: Fields,
) {
  if (!answer) return {};
  const keyOf = (type: string) => (method.output.name === type ? keyIn(answer.key) : '');
  const parts = [answer, ...Object.values(answer)] as (Fields | undefined)[];
  const made = parts.find((part) => typeof part?.id === 'string');
  const accepted = namesSecret(method) ? request : undefined;
  const name = (accepted as Fields | undefined)?.name ?? made?.name;
  return {
    card: keyOf('Card') || entry.card,
    project: entry.project || keyOf('Project') || keyIn(answer.project),
    request: accepted ? summarise(reflect(method.input, accepted)) : entry.request,
    result: textIn(made?.id),
    target: textIn(name),
  };
}

const textIn = (value: unknown) => (typeof value === 'string' ? clip(value) : '');
const keyIn = (value: unknown) => (typeof value === 'string' ? clip(value, 50).toUpperCase() : '');

/** Refuses malformed bytes, which a service's laxer decoder might act on without an audit entry. */
function decode(type: DescMessage, bytes: Uint8Array) {
  try {
    return fromBinary(type, bytes);
  } catch {
    const sentence = `The request is not a valid ${type.name}; encode it from the published protos.`;
    throw new Refusal('INVALID_ARGUMENT', 'MALFORMED', sentence);
  }
}

const LAST_MS = 2 ** 48 - 1;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');

let latest = { ms: 0, count: 0 };

/** Returns a version 7 UUID: the time, a counter within the millisecond, and random bits. */
export function newEntryId(): string {
  const ms = Date.now();
  latest = { ms, count: ms === latest.ms ? (latest.count + 1) % 0x1000 : 0 };
  return `${hex(ms, 12)}7${hex(latest.count, 3)}${randomUUID().slice(19).replace('-', '')}`;
}

/** Returns a bound that sorts before every id of this time, and after all earlier ids. */
export function firstIdAt(time: Date): string {
  return hex(Math.min(Math.max(time.getTime() || 0, 0), LAST_MS), 12).padEnd(32, '0');
}

export function timeOfId(id: string): Date {
  return new Date(parseInt(id.replace('-', '').slice(0, 12), 16));
}
