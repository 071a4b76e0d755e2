import { skipToken, useQuery } from '@connectrpc/connect-query';
import {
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
import { CardService } from '#browser-contracts/board/v1/card_service';
import { Sentence } from '../design/sentence.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './drag.module.css';
import { type DropTarget, findDropTarget, stepByKey } from './drop-target.js';
import { Face } from './face.view.js';
import { explainStay, UNORDERED } from './moves.hook.js';

/** What a draggable card carries. `next` is the card below it. */
export interface DragData {
  card: Card;
  next?: string;
}

/** The card is kept as it was picked up, so that the move names the version that the person saw. */
interface Drag extends DragData {
  target?: DropTarget;
  /** Tells a drag that has left every drop target from one that has only just begun. */
  hadTarget?: boolean;
}

export const DragContext = createContext<
  (Drag & { gateOf: (column: string) => Gate | undefined }) | undefined
>(undefined);

const targetOf = (over: Over | null) => over?.data.current as DropTarget | undefined;

const MOUSE = { activationConstraint: { distance: 5 } };
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD = { coordinateGetter: stepByKey, scrollBehavior: 'instant' } as const;

/**
 * With the default threshold, the board would scroll whenever the pointer is in its outer fifth.
 */
const AUTO_SCROLL = { threshold: { x: 0.06, y: 0.12 } };

interface Props {
  onDrop: (card: Card, target: DropTarget) => Promise<void>;
  /** Why a card cannot be dropped outside this area, if other areas look like drop targets. */
  confined?: string;
  children: ReactNode;
}

export function DragArea({ onDrop, confined, children }: Props) {
  const { columnOf } = useProject();
  const [drag, setDrag] = useState<Drag>();
  const gateOf = useGates(drag?.card.key);
  const gate = drag && gateAt(drag);
  const sensors = useSensors(
    useSensor(MouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(KeyboardSensor, KEYBOARD),
  );

  function gateAt({ card, next, target, hadTarget }: Drag): Gate | undefined {
    if (!target) return confined && hadTarget ? { state: 'closed', sentence: confined } : undefined;
    const reorders = target.column === card.column && target.before !== next;
    return reorders && columnOf(card.column)?.role === 'blocked'
      ? { state: 'closed', sentence: UNORDERED }
      : gateOf(target.column);
  }

  function placeOf(over: Over | null) {
    const target = targetOf(over);
    if (!target) return 'outside the board';
    const position = target.before ? `above ${target.before}` : 'at the bottom';
    return `in ${columnOf(target.column)?.name}, ${position}`;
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
      collisionDetection={findDropTarget}
      autoScroll={AUTO_SCROLL}
      accessibility={{ announcements }}
      onDragStart={({ active }) => setDrag({ ...(active.data.current as DragData) })}
      onDragOver={({ over }) =>
        setDrag(
          (held) =>
            held && { ...held, target: targetOf(over), hadTarget: held.hadTarget || !!over },
        )
      }
      onDragCancel={() => setDrag(undefined)}
      onDragEnd={({ over }) => {
        setDrag(undefined);
        const target = targetOf(over);
        if (drag && !target && confined) explainStay(drag.card, confined);
        if (!drag || !target) return;
        const stays = target.column === drag.card.column && target.before === drag.next;
        // A closed gate is only a hint, so the move is sent anyway. The board decides, and its
        // refusal explains.
        if (!stays) void onDrop(drag.card, { column: target.column, before: target.before });
      }}
    >
      <DragContext value={drag && { ...drag, gateOf }}>{children}</DragContext>
      <DragOverlay dropAnimation={null} className={classes.dragged}>
        {drag && (
          <>
            <div inert>
              <Face card={drag.card} />
            </div>
            <p
              role="status"
              className={classes.gate}
              data-tone={gate?.state === 'closed' ? 'bad' : 'attention'}
            >
              {gate?.sentence && <Sentence text={gate.sentence} />}
            </p>
          </>
        )}
      </DragOverlay>
    </DndContext>
  );
}

interface Gate {
  state: 'open' | 'override' | 'closed';
  /** Why the gate is not open. */
  sentence?: string;
}

/** Asks the board which columns this card may move to. Gates are undefined until it answers. */
function useGates(card: string | undefined) {
  const { data } = useQuery(CardService.method.getDestinations, card ? { card } : skipToken, {
    gcTime: 0,
  });
  return (slug: string): Gate | undefined => {
    const destination = data?.destinations.find(({ column }) => column === slug);
    if (!destination) return undefined;
    const { refusal } = destination;
    if (!refusal) return { state: 'open' };
    return {
      state: refusal.reason === 'WIP_LIMIT' ? 'override' : 'closed',
      sentence: refusal.message,
    };
  };
}
