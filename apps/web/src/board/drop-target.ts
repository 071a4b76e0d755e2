import type { ClientRect, CollisionDetection, KeyboardCoordinateGetter } from '@dnd-kit/core';

/** Where a dragged card would land: above a card, or at the bottom of a column. */
export interface DropTarget {
  column: string;
  before?: string;
  /** Set for a column that is pinned at the board's end, on top of those that scroll. */
  pinned?: boolean;
}

type Droppables = Pick<Parameters<CollisionDetection>[0], 'droppableContainers' | 'droppableRects'>;
type TargetArea = DropTarget & { id: string | number; rect: ClientRect };

const middleOf = ({ left, width }: ClientRect) => left + width / 2;

/** Returns the columns left to right, with their cards top down, except the dragged card. */
function columnsOf({ droppableContainers, droppableRects }: Droppables, dragged: unknown) {
  const areas = droppableContainers.flatMap(({ id, data }): TargetArea[] => {
    const rect = droppableRects.get(id);
    return rect && id !== dragged ? [{ ...(data.current as DropTarget), id, rect }] : [];
  });
  return areas
    .filter(({ before }) => !before)
    .sort((a, b) => Number(a.pinned ?? 0) - Number(b.pinned ?? 0) || a.rect.left - b.rect.left)
    .map((area) => ({
      ...area,
      cards: areas
        .filter(({ column, before }) => before && column === area.column)
        .sort((a, b) => a.rect.top - b.rect.top),
    }));
}

/** A column reaches a little over half the gap beside it, so that a drop in the gap lands. */
const REACH = 5;

export const findDropTarget: CollisionDetection = (droppables) => {
  const { collisionRect, pointerCoordinates, active } = droppables;
  const { x, y } = pointerCoordinates ?? { x: middleOf(collisionRect), y: collisionRect.top };
  const area = columnsOf(droppables, active.id).findLast(
    ({ rect }) => x >= rect.left - REACH && x <= rect.right + REACH,
  );
  if (!area || (pointerCoordinates && (y < area.rect.top || y > area.rect.bottom))) return [];
  const { id } = area.cards.find(({ rect }) => y < rect.top + rect.height / 2) ?? area;
  return [{ id }];
};

const STEPS: Record<string, { across: number; down: number }> = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
};

/** An arrow key moves the dragged card to the top of the next column, or past one card. */
export const stepByKey: KeyboardCoordinateGetter = (event, { active, context }) => {
  const { over, collisionRect, droppableContainers, droppableRects } = context;
  const step = STEPS[event.code];
  if (!step || !over || !collisionRect) return undefined;
  event.preventDefault();

  const { column, before } = over.data.current as DropTarget;
  const droppables = { droppableContainers: droppableContainers.getEnabled(), droppableRects };
  const columns = columnsOf(droppables, active);
  const area = columns[columns.findIndex((other) => other.column === column) + step.across];
  if (!area) return undefined;

  const { cards } = area;
  const tops = [...cards.map(({ rect }) => rect.top), cards.at(-1)?.rect.bottom ?? area.rect.top];
  const position = before ? cards.findIndex((card) => card.before === before) : cards.length;
  const y = tops[step.across ? 0 : position + step.down];
  return y === undefined ? undefined : { x: middleOf(area.rect) - collisionRect.width / 2, y };
};
