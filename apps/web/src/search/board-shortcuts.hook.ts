import { useRef } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { cards } from '../api/clients.js';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import type { DropTarget } from '../board/drop-target.js';
import { listingOf } from '../board/listings.js';
import type { Moving } from '../board/moves.hook.js';
import { notifyOfRefusal } from '../design/command.hook.js';
import { useProject } from '../projects/project.hook.js';
import { requestOf, useBoardView } from './board-view.hook.js';
import { focusAcross, focusAlong, focusedCard, focusedPlace } from './focus.js';
import { select, selectColumn, toggle } from './selection.js';
import { useShortcuts } from './shortcuts.hook.js';

type FocusedPlace = NonNullable<ReturnType<typeof focusedPlace>>;

export function useBoardShortcuts(board: Board | undefined, move: Moving['move']) {
  const { project, is } = useProject();
  const { view, change } = useBoardView();
  const columns = board?.columns ?? [];
  const lastMove = useRef<Promise<unknown>>(Promise.resolve());

  /** Moves take turns, because each needs the version and the place that the last one left. */
  function moveFocused(targetOf: (place: FocusedPlace) => DropTarget | undefined) {
    const key = focusedCard();
    if (!key || !is('member')) return;
    lastMove.current = lastMove.current
      .then(async () => {
        const card = await cards.getCard({ card: key });
        const place = focusedPlace();
        const target = place?.card === key && targetOf(place);
        if (target) await move(card, target);
      })
      .catch((error) => notifyOfRefusal(`${key} was not moved`, error));
  }

  const across = (step: number) => (place: FocusedPlace) => {
    const to = columns[columns.findIndex(({ slug }) => slug === place.column) + step];
    // The card goes to the top, where it stays visible however long the column is.
    return to && { column: to.slug, before: to.cards.find(({ key }) => key !== place.card)?.key };
  };
  const along =
    (step: 1 | -1) =>
    ({ card, column, neighbour }: FocusedPlace) => {
      const before = neighbour(step > 0 ? 2 : -1);
      // If the next card is not loaded yet, do nothing. The move would send this card to the
      // bottom, past all the unloaded ones.
      const unknown = !before && listingOf(card)?.more;
      return neighbour(step) && !unknown ? { column, before } : undefined;
    };

  function selectFocusedColumn() {
    const column = focusedPlace()?.column;
    if (!column) return;
    cards
      .listCards({ ...requestOf(view), project: project.key, column, pageSize: LARGEST_PAGE })
      .then((page) => selectColumn(page.cards.map(({ key }) => key)))
      .catch((error) => notifyOfRefusal('The column was not selected', error));
  }

  useShortcuts({
    down: () => focusAlong(1),
    up: () => focusAlong(-1),
    left: () => focusAcross(-1),
    right: () => focusAcross(1),
    moveDown: () => moveFocused(along(1)),
    moveUp: () => moveFocused(along(-1)),
    moveLeft: () => moveFocused(across(-1)),
    moveRight: () => moveFocused(across(1)),
    select: () => {
      const card = focusedCard();
      if (card) toggle(card);
    },
    selectColumn: selectFocusedColumn,
    deselect: () => select([]),
    group: () => change({ group: view.group ? undefined : 'epic' }),
  });
}
