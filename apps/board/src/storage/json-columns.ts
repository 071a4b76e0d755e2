import type { ColumnOptions } from 'typeorm';
import type { WorkflowState } from '#workflow';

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
