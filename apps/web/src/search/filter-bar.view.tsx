import { Button, Group, Text, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconLayoutRows, IconSearch } from '@tabler/icons-react';
import { useEffect, useRef, useState } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { useAssignees } from '../cards/assignees.hook.js';
import { PRIORITIES, TYPES } from '../cards/card-marks.view.js';
import { capitalised, countOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { type Facet, isFiltered, useBoardView } from './board-view.hook.js';
import { FacetMenu } from './facet-menu.view.js';
import { focusAlong } from './focus.js';
import { useEpics } from './lanes.hook.js';
import classes from './search.module.css';
import { useShortcuts } from './shortcuts.hook.js';

const DEBOUNCE_MS = 150;

const named = (values: string[]) => values.map((value) => ({ value, label: capitalised(value) }));
const STATES = [
  ...named(['running', 'waiting']),
  { value: 'needs_person', label: 'Needs a person' },
];

export function FilterBar({ board }: { board?: Board }) {
  const { project } = useProject();
  const { view, change, clear } = useBoardView();
  const [opened, setOpened] = useState<Facet>();
  const assignees = useAssignees(project.key, opened === 'assignee' || Boolean(view.assignee));
  const epics = useEpics(opened === 'epic') ?? [];
  const columns = board?.columns ?? [];
  const tags = new Set(columns.flatMap(({ cards }) => cards.flatMap((card) => card.tags)));
  const count = columns.reduce((sum, { cardCount }) => sum + cardCount, 0);
  const menu = (facet: Facet) => ({ facet, onOpen: () => setOpened(facet) });

  return (
    <Group role="search" aria-label="Filters" gap={4} className={classes.filters}>
      <TextFilter />
      <FacetMenu {...menu('type')} options={named(Object.keys(TYPES))} />
      <FacetMenu {...menu('priority')} options={named(Object.keys(PRIORITIES))} />
      <FacetMenu
        {...menu('assignee')}
        options={[
          { value: 'me', label: 'Me' },
          { value: 'none', label: 'Nobody' },
          ...assignees.map(({ who, name }) => ({ value: who.value, label: name })),
        ]}
      />
      <FacetMenu
        {...menu('tag')}
        options={[...tags].sort().map((tag) => ({ value: tag, label: tag }))}
        takesAny
      />
      <FacetMenu
        {...menu('epic')}
        options={[
          { value: 'none', label: 'No epic' },
          ...epics.map(({ key, title }) => ({ value: key, label: key, detail: title })),
        ]}
      />
      <FacetMenu {...menu('state')} options={STATES} />
      <Text role="status" size="xs" px={6} className={classes.quiet}>
        {board && isFiltered(view) && `${countOf(count, 'card')} found`}
      </Text>
      {isFiltered(view) && (
        <Button variant="subtle" onClick={clear}>
          Clear filters
        </Button>
      )}
      <Button
        variant={view.group ? 'default' : 'subtle'}
        color="gray"
        ml="auto"
        leftSection={<IconLayoutRows size={14} />}
        aria-pressed={Boolean(view.group)}
        onClick={() => change({ group: view.group ? undefined : 'epic' })}
      >
        Group by epic
      </Button>
    </Group>
  );
}

function TextFilter() {
  const { view, change } = useBoardView();
  const field = useRef<HTMLInputElement>(null);
  const send = useDebouncedCallback(
    (text: string) => change({ q: text || undefined }, { replace: Boolean(view.q) }),
    DEBOUNCE_MS,
  );
  useShortcuts({ filter: () => field.current?.select() });
  // The URL lags behind the typing, and must not overwrite it.
  useEffect(() => {
    if (field.current && !send.isPending()) field.current.value = view.q ?? '';
  }, [view.q, send]);
  return (
    <TextInput
      ref={field}
      type="search"
      aria-label="Filter by words"
      placeholder="Filter"
      dir="auto"
      size="xs"
      w={180}
      leftSection={<IconSearch size={14} />}
      onChange={({ target }) => send(target.value)}
      // Flush the debounce. A later call would bring somebody who has left the page back to the
      // board.
      onBlur={() => send.flush()}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing) return;
        if (event.key === 'ArrowDown') focusAlong(1);
        if (event.key !== 'Escape') return;
        // By default, Escape would empty the field.
        event.preventDefault();
        field.current?.blur();
      }}
    />
  );
}
