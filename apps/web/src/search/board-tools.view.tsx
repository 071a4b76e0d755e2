import { Button, Group, Text } from '@mantine/core';
import { useEffect } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import type { Moving } from '../board/moves.hook.js';
import { counted } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { useBoardKeys } from './board-shortcuts.hook.js';
import { actOn } from '../cards/bulk-actions.js';
import { FilterBar } from './filter-bar.view.js';
import classes from './search.module.css';
import { BINDINGS } from './shortcuts.js';
import { openPalette } from './palette.js';
import { forgetUnread, select, useShownSelection } from './selection.js';
import { useView } from './board-view.hook.js';

/** The filters, the selection's bar and the keys. With no board, its filter may have been refused. */
export function BoardTools({ board, move }: { board?: Board; move: Moving['move'] }) {
  useBoardKeys(board, move);
  const view = JSON.stringify(useView().view);
  useEffect(forgetUnread, [view]);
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
        {counted(keys.length, 'card')} selected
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
