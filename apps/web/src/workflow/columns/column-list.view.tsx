import {
  type Announcements,
  closestCenter,
  DndContext,
  type DragEndEvent,
  KeyboardSensor,
  PointerSensor,
  type UniqueIdentifier,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  useSortable,
  verticalListSortingStrategy,
} from '@dnd-kit/sortable';
import { ActionIcon, Text } from '@mantine/core';
import { IconGripVertical } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { columnOf } from '#workflow';
import { ColumnMark } from '../../cards/card-marks.view.js';
import { useProject } from '../../projects/project.hook.js';
import { useLens } from '../changes/lens.hook.js';
import { Problems } from '../changes/problems.view.js';
import { useWorkflow } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { orderLens } from './column-lenses.js';
import { summaryOf } from './column-words.js';

export function ColumnList({ chosen }: { chosen: string }) {
  const { columnOf } = useProject();
  const order = useLens(orderLens);
  const slugs = order.value.filter(columnOf);
  const sensors = useSensors(
    useSensor(PointerSensor),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  const placeOf = ({ id }: { id: UniqueIdentifier }) => slugs.indexOf(String(id));
  const tell = ({ active, over }: Pick<DragEndEvent, 'active' | 'over'>) =>
    `${columnOf(String(active.id))?.name} is column ${placeOf(over ?? active) + 1} of ${slugs.length}.`;
  const announcements: Announcements = {
    onDragStart: () => undefined,
    onDragOver: tell,
    onDragEnd: tell,
    onDragCancel: () => 'The order stays as it was.',
  };
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={closestCenter}
      accessibility={{ announcements }}
      onDragEnd={({ active, over }) =>
        over && order.set(arrayMove(slugs, placeOf(active), placeOf(over)))
      }
    >
      <Problems problems={order.problems} />
      <SortableContext items={slugs} strategy={verticalListSortingStrategy}>
        <ol aria-label="Columns">
          {slugs.map((slug) => (
            <ColumnRow key={slug} slug={slug} chosen={slug === chosen} />
          ))}
        </ol>
      </SortableContext>
    </DndContext>
  );
}

function ColumnRow({ slug, chosen }: { slug: string; chosen: boolean }) {
  const { project, is } = useProject();
  const workflow = useWorkflow();
  const column = columnOf(workflow, slug);
  const { setNodeRef, attributes, listeners, transform, transition, isDragging } = useSortable({
    id: slug,
  });
  return (
    <li
      ref={setNodeRef}
      className={classes.column}
      data-dragged={isDragging || undefined}
      data-chosen={chosen || undefined}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
    >
      <Link
        to="/projects/$project/settings/workflow"
        params={{ project: project.key }}
        search={{ column: slug }}
      >
        <ColumnMark slug={slug} />
        <Text inherit truncate fw={500}>
          <bdi>{column.name}</bdi>
        </Text>
        <span />
        <Text size="xs" c="dimmed" truncate>
          {summaryOf(workflow, column)}
        </Text>
      </Link>
      {is('owner') && (
        <ActionIcon size={24} aria-label={`Reorder ${column.name}`} {...attributes} {...listeners}>
          <IconGripVertical size={14} color="var(--dim)" />
        </ActionIcon>
      )}
    </li>
  );
}
