import type { ClientRect, CollisionDetection, KeyboardCoordinateGetter } from '@dnd-kit/core';

/** Where a dragged card would land: above a card, or at the bottom of a column. */
export interface Landing {
  column: string;
  before?: string;
  /** Of a column that stays at the board's end, over those that scroll. */
  pinned?: boolean;
}

type Scene = Pick<Parameters<CollisionDetection>[0], 'droppableContainers' | 'droppableRects'>;
type Place = Landing & { id: string | number; rect: ClientRect };

const middleOf = ({ left, width }: ClientRect) => left + width / 2;

/** The columns from left to right, each with its cards from the top, less the one being dragged. */
function lanesOf({ droppableContainers, droppableRects }: Scene, dragged: unknown) {
  const places = droppableContainers.flatMap(({ id, data }): Place[] => {
    const rect = droppableRects.get(id);
    return rect && id !== dragged ? [{ ...(data.current as Landing), id, rect }] : [];
  });
  return places
    .filter(({ before }) => !before)
    .sort((a, b) => Number(a.pinned ?? 0) - Number(b.pinned ?? 0) || a.rect.left - b.rect.left)
    .map((lane) => ({
      ...lane,
      cards: places
        .filter(({ column, before }) => before && column === lane.column)
        .sort((a, b) => a.rect.top - b.rect.top),
    }));
}

/** A little more than half the gap between columns, so that the gap drops no card. */
const REACH = 5;

export const findLanding: CollisionDetection = (scene) => {
  const { collisionRect, pointerCoordinates, active } = scene;
  const { x, y } = pointerCoordinates ?? { x: middleOf(collisionRect), y: collisionRect.top };
  const lane = lanesOf(scene, active.id).findLast(
    ({ rect }) => x >= rect.left - REACH && x <= rect.right + REACH,
  );
  if (!lane || (pointerCoordinates && (y < lane.rect.top || y > lane.rect.bottom))) return [];
  const { id } = lane.cards.find(({ rect }) => y < rect.top + rect.height / 2) ?? lane;
  return [{ id }];
};

const STEPS: Record<string, { across: number; down: number }> = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
};

/** An arrow key carries the card one landing on: to the top of a neighbour, or past a card. */
export const stepByKey: KeyboardCoordinateGetter = (event, { active, context }) => {
  const { over, collisionRect, droppableContainers, droppableRects } = context;
  const step = STEPS[event.code];
  if (!step || !over || !collisionRect) return undefined;
  event.preventDefault();

  const { column, before } = over.data.current as Landing;
  const scene = { droppableContainers: droppableContainers.getEnabled(), droppableRects };
  const lanes = lanesOf(scene, active);
  const lane = lanes[lanes.findIndex((other) => other.column === column) + step.across];
  if (!lane) return undefined;

  const { cards } = lane;
  const tops = [...cards.map(({ rect }) => rect.top), cards.at(-1)?.rect.bottom ?? lane.rect.top];
  const position = before ? cards.findIndex((card) => card.before === before) : cards.length;
  const y = tops[step.across ? 0 : position + step.down];
  return y === undefined ? undefined : { x: middleOf(lane.rect) - collisionRect.width / 2, y };
};
