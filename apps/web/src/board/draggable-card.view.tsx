import { useDraggable, useDroppable } from '@dnd-kit/core';
import { UnstyledButton } from '@mantine/core';
import { useMergedRef } from '@mantine/hooks';
import { IconGripVertical } from '@tabler/icons-react';
import { memo, type MouseEvent } from 'react';
import { useProject } from '../projects/project.hook.js';
import { useSelection } from '../search/lanes.hook.js';
import classes from './column.module.css';
import type { DragData } from './drag-area.view.js';
import type { DropTarget } from './drop-target.js';
import face from './face.module.css';
import { Face } from './face.view.js';

interface Props extends DragData {
  column: string;
  index: number;
  count: number;
  measure: (element: HTMLLIElement | null) => void;
}

/** A pointer can drag the card by any part of it, and the keyboard by its handle. */
export const DraggableCard = memo(function DraggableCard({
  card,
  next,
  column,
  index,
  count,
  measure,
}: Props) {
  const movable = useProject().is('member');
  const { attributes, listeners, isDragging, setNodeRef, setActivatorNodeRef } = useDraggable({
    id: card.key,
    data: { card, next } satisfies DragData,
    disabled: !movable,
  });
  const { isOver, setNodeRef: setTargetRef } = useDroppable({
    id: card.key,
    data: { column, before: card.key } satisfies DropTarget,
  });
  const ref = useMergedRef<HTMLLIElement>(setNodeRef, setTargetRef, measure);
  const { selected, toggle } = useSelection();
  function selectByClick(event: MouseEvent) {
    const onTitle = (event.target as Element).closest('[data-title]');
    if (!onTitle || !(event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    toggle(card.key);
  }
  const handle = movable && (
    <UnstyledButton
      ref={setActivatorNodeRef}
      data-handle
      className={face.handle}
      aria-label={`Move ${card.key}`}
      {...attributes}
    >
      <IconGripVertical size={14} />
    </UnstyledButton>
  );
  return (
    <li
      ref={ref}
      className={classes.slot}
      aria-posinset={index + 1}
      aria-setsize={count}
      data-index={index}
      data-card={card.key}
      data-lifted={isDragging || undefined}
      data-drop-before={isOver || undefined}
      data-selected={selected.has(card.key) || undefined}
      onClick={selectByClick}
      {...listeners}
    >
      <Face card={card} handle={handle} />
    </li>
  );
});
