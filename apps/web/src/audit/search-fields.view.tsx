import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { Group, NativeSelect, TextInput } from '@mantine/core';
import type { ChangeEvent } from 'react';

type Term = 'text' | 'actor' | 'action' | 'project' | 'card' | 'outcome' | 'from' | 'to';
export type SearchTerms = Partial<Record<Term, string>>;

const OUTCOMES = [
  { value: '', label: 'Any' },
  { value: 'done', label: 'Done' },
  { value: 'refused', label: 'Refused' },
  { value: 'unknown', label: 'Unknown' },
];

/** The date range includes both days, from midnight to midnight in the reader's time zone. */
export function filterOf({ text, actor, action, card, outcome, from, to }: SearchTerms) {
  return {
    text: text?.trim(),
    actor: actor?.trim(),
    action: action?.replaceAll(' ', ''),
    card: card?.trim(),
    outcome,
    startTime: from ? timestampFromDate(new Date(`${from}T00:00`)) : undefined,
    endTime: to ? timestampFromDate(new Date(`${to}T24:00`)) : undefined,
  };
}

interface Props {
  terms: SearchTerms;
  withProject: boolean;
  onChange: (terms: SearchTerms) => void;
}

export function SearchFields({ terms, withProject, onChange }: Props) {
  const field = (term: Term, label: string, width: number) => ({
    label,
    flex: `1 1 ${width}px`,
    value: terms[term] ?? '',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ ...terms, [term]: target.value }),
  });
  return (
    <Group role="search" gap="xs">
      <TextInput {...field('text', 'Text', 130)} />
      <TextInput {...field('actor', 'Who', 90)} />
      <TextInput {...field('action', 'Action', 90)} />
      {withProject && <TextInput {...field('project', 'Project', 60)} />}
      <TextInput {...field('card', 'Card', 60)} />
      <NativeSelect {...field('outcome', 'Outcome', 90)} data={OUTCOMES} />
      <Group gap="xs" flex="0 1 290px" wrap="nowrap">
        <TextInput {...field('from', 'From', 130)} type="date" max="9999-12-31" />
        <TextInput {...field('to', 'To', 130)} type="date" max="9999-12-31" />
      </Group>
    </Group>
  );
}
