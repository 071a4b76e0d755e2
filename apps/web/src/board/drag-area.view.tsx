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
import { useProject } from '../projects/project.hook.js';
import { Sentence } from '../design/sentence.view.js';
import classes from './drag.module.css';
import { Face } from './face.view.js';
import { findLanding, type Landing, stepByKey } from './drop-target.js';
import { explainStay, UNORDERED } from './moves.hook.js';
import { skipToken, useQuery } from '@connectrpc/connect-query';
import { CardService } from '#browser-contracts/board/v1/card_service';

/** What a draggable card carries. `next` is the card below it. */
export interface Grip {
  card: Card;
  next?: string;
}

/** The grip is as it was picked up, so that the move names the version that the person saw. */
interface Drag extends Grip {
  landing?: Landing;
  /** A drag has no landing in its first moment either. */
  hasLanded?: boolean;
}

export const DragContext = createContext<
  (Drag & { gateOf: (column: string) => Gate | undefined }) | undefined
>(undefined);

const landingOf = (over: Over | null) => over?.data.current as Landing | undefined;

const MOUSE = { activationConstraint: { distance: 5 } };
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD = { coordinateGetter: stepByKey, scrollBehavior: 'instant' } as const;

/** By default a fifth of the board would slide away under the pointer. */
const AUTO_SCROLL = { threshold: { x: 0.06, y: 0.12 } };

interface Props {
  onDrop: (card: Card, landing: Landing) => Promise<void>;
  /** Why a card cannot be dropped elsewhere, if there are other places that look as if it could. */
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

  function gateAt({ card, next, landing, hasLanded }: Drag): Gate | undefined {
    if (!landing)
      return confined && hasLanded ? { state: 'closed', sentence: confined } : undefined;
    const reorders = landing.column === card.column && landing.before !== next;
    return reorders && columnOf(card.column)?.role === 'blocked'
      ? { state: 'closed', sentence: UNORDERED }
      : gateOf(landing.column);
  }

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
      autoScroll={AUTO_SCROLL}
      accessibility={{ announcements }}
      onDragStart={({ active }) => setDrag({ ...(active.data.current as Grip) })}
      onDragOver={({ over }) =>
        setDrag(
          (held) =>
            held && { ...held, landing: landingOf(over), hasLanded: held.hasLanded || !!over },
        )
      }
      onDragCancel={() => setDrag(undefined)}
      onDragEnd={({ over }) => {
        setDrag(undefined);
        const landing = landingOf(over);
        if (drag && !landing && confined) explainStay(drag.card, confined);
        if (!drag || !landing) return;
        const stays = landing.column === drag.card.column && landing.before === drag.next;
        // A closed gate is only a hint. The board decides, and its refusal says what would pass.
        if (!stays) void onDrop(drag.card, { column: landing.column, before: landing.before });
      }}
    >
      <DragContext value={drag && { ...drag, gateOf }}>{children}</DragContext>
      <DragOverlay dropAnimation={null} className={classes.carried}>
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
  /** Why it is not open. */
  sentence?: string;
}

/** What the board would say to a move of this card, by column. Nothing, until it has answered. */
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
