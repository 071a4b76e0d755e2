import type { ColumnOptions } from 'typeorm';
import type { MessageType } from '#rpc';
import type { WorkflowState } from '#workflow';

/**
 * A jsonb column that holds a generated message, or a list of them. It is read through the
 * message's type, so a field that was added after the row was written gets its default.
 * Unlike `messageColumn`, it leaves the value readable for SQL.
 */
export function jsonMessageColumn(type: MessageType): ColumnOptions {
  const read = (json: unknown) => type.create(JSON.parse(JSON.stringify(json), reviveTime));
  const from = (json: unknown) => (Array.isArray(json) ? json.map(read) : json && read(json));
  return { type: 'jsonb', transformer: { to: (message: unknown) => message, from } };
}

/** JSON holds a timestamp as text. It is recognised by its name, `time` or `…_time` in the proto. */
function reviveTime(key: string, value: unknown): unknown {
  return /^time$|Time$/.test(key) && typeof value === 'string' ? new Date(value) : value;
}

/** The fields of `WorkflowState` that are stored under the keys of an earlier release. */
const STORED_KEYS: Partial<Record<string, string>> = {
  visit: 'stint',
  visitOutcomes: 'visits',
  recipient: 'summoned',
  parkingNote: 'held',
} satisfies Partial<Record<keyof WorkflowState, string>>;

const FIELDS = Object.fromEntries(
  Object.entries(STORED_KEYS).map(([field, key = '']) => [key, field]),
);

function renameKeys(value: object, names: Partial<Record<string, string>>): object {
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [names[key] ?? key, each]));
}

export const storedState = (state: WorkflowState) => renameKeys(state, STORED_KEYS);

export const stateColumn: ColumnOptions = {
  type: 'jsonb',
  name: 'course',
  transformer: { to: storedState, from: (stored: object) => renameKeys(stored, FIELDS) },
};
