import { useQuery } from '@connectrpc/connect-query';
import { type InputBaseProps, MultiSelect, Select } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { type KeyboardEvent, useState } from 'react';
import type { Assignee } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { cards } from '../api/clients.js';
import { notifyOfRefusal } from '../design/command.hook.js';
import { capitalised } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { useAssignees } from './assignees.hook.js';
import { ColumnMark, PRIORITIES, PriorityMark, TypeMark, TYPES } from './card-marks.view.js';

/** The form for a new card and the card's page use the same fields, and style them differently. */
export type FieldStyle = Pick<InputBaseProps, 'variant' | 'size' | 'className'> & {
  readOnly?: boolean;
};

type Field<Value> = FieldStyle & { label: string; value: Value; onChange: (value: Value) => void };

const optionsOf = (words: object) =>
  Object.keys(words).map((value) => ({ value, label: capitalised(value) }));

function OneOf({ onChange, ...props }: Field<string> & Pick<Select.Props, 'data' | 'leftSection'>) {
  return (
    <Select
      {...props}
      allowDeselect={false}
      checkIconPosition="right"
      leftSectionPointerEvents="none"
      maxDropdownHeight={420}
      onChange={(value) => value && value !== props.value && onChange(value)}
    />
  );
}

export function TypeField(props: Field<string>) {
  return <OneOf {...props} data={optionsOf(TYPES)} leftSection={<TypeMark type={props.value} />} />;
}

export function PriorityField(props: Field<string>) {
  const mark = <PriorityMark priority={props.value} />;
  return <OneOf {...props} data={optionsOf(PRIORITIES)} leftSection={mark} />;
}

export function ColumnField({ columns, ...props }: Field<string> & { columns: Column[] }) {
  const data = columns.map(({ slug, name }) => ({ value: slug, label: name }));
  return <OneOf {...props} data={data} leftSection={<ColumnMark slug={props.value} />} />;
}

export type AssigneeOption = Pick<Assignee, 'who' | 'name'>;

const idOf = ({ who }: AssigneeOption) => `${who.case}:${who.value}`;

export function AssigneeField({ value, onChange, ...props }: Field<AssigneeOption | undefined>) {
  const assignees: AssigneeOption[] = useAssignees(useProject().project.key, true);
  if (value && !assignees.some((option) => idOf(option) === idOf(value))) assignees.push(value);
  const group = (name: string, kind: string) => ({
    group: name,
    items: assignees
      .filter(({ who }) => who.case === kind)
      .map((option) => ({ value: idOf(option), label: option.name })),
  });
  return (
    <Select
      {...props}
      placeholder="Nobody"
      clearable
      clearButtonProps={{ 'aria-label': 'Unassign' }}
      checkIconPosition="right"
      data={[group('People', 'person'), group('Agents', 'agent')]}
      value={value ? idOf(value) : null}
      onChange={(id) => onChange(assignees.find((option) => idOf(option) === id))}
    />
  );
}

const SUGGESTIONS = 12;

/** Picks other cards by key or by words. The server searches, since a project may hold 100,000. */
export function CardsField(props: Field<string[]> & { except?: string; single?: boolean }) {
  const { except, single, onChange, ...rest } = props;
  const { project } = useProject();
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const [query] = useDebouncedValue(search, 150);
  const { data } = useQuery(
    CardService.method.listCards,
    { project: project.key, query, pageSize: SUGGESTIONS },
    { enabled: open, placeholderData: keepPreviousData },
  );
  const titles = new Map(data?.cards.map(({ key, title }) => [key, title]));
  const isOffered = (key: string) => key !== except && !props.value.includes(key);
  function choose(keys: string[]) {
    setOpen(false);
    setSearch('');
    onChange(single ? keys.slice(-1) : keys);
  }
  const add = (key: string) => isOffered(key) && choose([...props.value, key]);
  const typed = search.trim().toUpperCase();
  const isKey = new RegExp(`^${project.key}-\\d+$`).test(typed);

  /** Enter adds the typed card. It never submits the form, which would go without that card. */
  async function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    if (!typed && (event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    const list = document.getElementById(event.currentTarget.getAttribute('aria-controls') ?? '');
    if (!typed || list?.querySelector('[data-combobox-selected]')) return;
    if (isKey) add(typed);
    else if (/^#?\d+$/.test(typed)) add(`${project.key}-${typed.replace('#', '')}`);
    else {
      const found = await cards.listCards({ project: project.key, query: search, pageSize: 2 });
      // If several cards match, the person has to pick one from the list.
      if (found.cards[0] && !found.cards[1]) add(found.cards[0].key);
    }
  }
  return (
    <MultiSelect
      {...rest}
      placeholder={props.value.length === 0 ? 'None' : undefined}
      searchable
      searchValue={search}
      onSearchChange={setSearch}
      dropdownOpened={open}
      onDropdownOpen={() => setOpen(true)}
      onDropdownClose={() => setOpen(false)}
      comboboxProps={{ width: 320, position: 'bottom-end' }}
      data={[...titles.keys()].filter(isOffered)}
      filter={({ options }) => options}
      renderOption={({ option }) => `${option.value} · ${titles.get(option.value)}`}
      nothingFoundMessage={data && 'No card matches.'}
      onChange={choose}
      onKeyDown={(event) =>
        void onKeyDown(event).catch((error) => notifyOfRefusal('No card was looked up', error))
      }
      onBlur={() => isKey && add(typed)}
    />
  );
}

/** Criteria are typed one to a line. A pasted list loses its bullets. */
export const criteriaOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/^\s*[-*]\s+/, '').trim())
    .filter(Boolean);
