import { Button, Group, Text } from '@mantine/core';
import { useEffect } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import type { Moving } from '../board/moves.hook.js';
import { useStore } from '../design/store.js';
import { counted } from '../design/words.js';
import { useProject } from '../projects/project.context.js';
import { useBoardKeys } from './board-keys.hook.js';
import { actOn } from './bulk.js';
import { FilterBar } from './filter.bar.js';
import classes from './finding.module.css';
import { BINDINGS } from './keys.js';
import { openPalette } from './overlay.js';
import { select, selection } from './selection.js';

/** The filters, the selection's bar and the keys. With no board, its filter may have been refused. */
export function BoardTools({ board, move }: { board?: Board; move: Moving['move'] }) {
  useBoardKeys(board, move);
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
  const keys = [...useStore(selection)];
  const member = useProject().is('member');
  if (keys.length === 0) return null;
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
      {member &&
        (['move', 'assign', 'priority', 'tag'] as const).map((page) =>
          button(page, () => openPalette(page)),
        )}
      {member &&
        (['run', 'stop', 'archive'] as const).map((name) =>
          button(name, () => void actOn(keys, name)),
        )}
      {button('deselect', () => select([]))}
    </Group>
  );
}
