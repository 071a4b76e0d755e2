import {
  type Active,
  type Announcements,
  DndContext,
  DragOverlay,
  KeyboardSensor,
  MouseSensor,
  type Over,
  TouchSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { createContext, type ReactNode, useState } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { useProject } from '../projects/project.context.js';
import classes from './board.module.css';
import { Face } from './face.view.js';
import { findLanding, type Landing, stepByKey } from './landing.js';

export interface Drag {
  /** As it was when it was picked up, so that the move names the version that the person saw. */
  card: Card;
  landing?: Landing;
}

/** What a draggable card carries. `next` is the card below it. */
export interface Grip {
  card: Card;
  next?: string;
}

export const DragContext = createContext<Drag | undefined>(undefined);

const gripOf = (active: Active) => active.data.current as Grip;
const landingOf = (over: Over | null) => over?.data.current as Landing | undefined;

const MOUSE = { activationConstraint: { distance: 5 } };
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD = { coordinateGetter: stepByKey, scrollBehavior: 'instant' } as const;

interface Props {
  onDrop: (card: Card, landing: Landing) => void;
  children: ReactNode;
}

export function DragArea({ onDrop, children }: Props) {
  const { columnOf } = useProject();
  const [drag, setDrag] = useState<Drag>();
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(KeyboardSensor, KEYBOARD),
  );

  function placeOf(over: Over | null) {
    const landing = landingOf(over);
    if (!landing) return 'outside the board';
    const position = landing.before ? `above ${landing.before}` : 'at the bottom';
    return `in ${columnOf(landing.column)?.name}, ${position}`;
  }
  const announcements: Announcements = {
    onDragStart: ({ active }) => `Picked up ${active.id}.`,
    onDragOver: ({ active, over }) => `${active.id} is ${placeOf(over)}.`,
    onDragEnd: ({ active, over }) => `Dropped ${active.id} ${placeOf(over)}.`,
    onDragCancel: ({ active }) => `${active.id} stays where it was.`,
  };

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={findLanding}
      accessibility={{ announcements }}
      onDragStart={({ active }) => setDrag({ card: gripOf(active).card })}
      onDragOver={({ over }) => setDrag((held) => held && { ...held, landing: landingOf(over) })}
      onDragCancel={() => setDrag(undefined)}
      onDragEnd={({ active, over }) => {
        setDrag(undefined);
        const landing = landingOf(over);
        if (!drag || !landing) return;
        const stays = landing.column === drag.card.column && landing.before === gripOf(active).next;
        if (!stays) onDrop(drag.card, { column: landing.column, before: landing.before });
      }}
    >
      <DragContext value={drag}>{children}</DragContext>
      <DragOverlay dropAnimation={null} className={classes.carried}>
        {drag && (
          <div inert>
            <Face card={drag.card} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
