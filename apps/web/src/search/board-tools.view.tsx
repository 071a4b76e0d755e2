import { Button, Group, Text } from '@mantine/core';
import { useEffect } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import type { Moving } from '../board/moves.hook.js';
import { actOn } from '../cards/bulk-actions.js';
import { countOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { useBoardShortcuts } from './board-shortcuts.hook.js';
import { useBoardView } from './board-view.hook.js';
import { FilterBar } from './filter-bar.view.js';
import { openPalette } from './palette.js';
import classes from './search.module.css';
import { forgetUnloaded, select, useShownSelection } from './selection.js';
import { BINDINGS } from './shortcuts.js';

/**
 * Holds the filters, the selection's bar and the shortcuts. It is shown even without a board,
 * because the server may have refused the filter.
 */
export function BoardTools({ board, move }: { board?: Board; move: Moving['move'] }) {
  useBoardShortcuts(board, move);
  const view = JSON.stringify(useBoardView().view);
  useEffect(forgetUnloaded, [view]);
  useEffect(() => () => select([]), []);
  return (
    <>
      <FilterBar board={board} />
      <SelectionBar />
    </>
  );
}

const QUIET = { variant: 'subtle', color: 'gray', size: 'compact-sm' } as const;

function SelectionBar() {
  const { keys, hidden } = useShownSelection();
  const acts = useProject().is('member') && keys.length > 0;
  if (keys.length + hidden === 0) return null;
  const button = (name: keyof typeof BINDINGS, onClick: () => void) => (
    <Button key={name} {...QUIET} title={`Or press ${BINDINGS[name][1]}`} onClick={onClick}>
      {BINDINGS[name][0]}
    </Button>
  );
  return (
    <Group role="group" aria-label="Selection" gap={2} className={classes.selection}>
      <Text role="status" size="sm" fw={600} px="xs">
        {countOf(keys.length, 'card')} selected
      </Text>
      {hidden > 0 && (
        <Text size="sm" c="dimmed" pr="xs">
          {hidden} hidden, and left alone
        </Text>
      )}
      {acts &&
        (['move', 'assign', 'priority', 'tag'] as const).map((page) =>
          button(page, () => openPalette(page)),
        )}
      {acts &&
        (['run', 'stop', 'archive'] as const).map((name) =>
          button(name, () => void actOn(keys, name)),
        )}
      {button('deselect', () => select([]))}
    </Group>
  );
}
