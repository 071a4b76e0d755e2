import { useRef } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { cards } from '../api/clients.js';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import type { Landing } from '../board/drop-target.js';
import { listingOf } from '../board/listings.js';
import type { Moving } from '../board/moves.hook.js';
import { notifyOfRefusal } from '../design/command.hook.js';
import { useProject } from '../projects/project.hook.js';
import { requestOf, useView } from './board-view.hook.js';
import { focusAcross, focusAlong, focusedCard, focusedPlace } from './focus.js';
import { select, selectColumn, toggle } from './selection.js';
import { useKeys } from './shortcuts.hook.js';

type Place = NonNullable<ReturnType<typeof focusedPlace>>;

export function useBoardKeys(board: Board | undefined, move: Moving['move']) {
  const { project, is } = useProject();
  const { view, change } = useView();
  const columns = board?.columns ?? [];
  const lastMove = useRef<Promise<unknown>>(Promise.resolve());

  /** Presses take turns, since each needs the version and the place that the last one left. */
  function carry(landingOf: (place: Place) => Landing | undefined) {
    const key = focusedCard();
    if (!key || !is('member')) return;
    lastMove.current = lastMove.current
      .then(async () => {
        const card = await cards.getCard({ card: key });
        const place = focusedPlace();
        const landing = place?.card === key && landingOf(place);
        if (landing) await move(card, landing);
      })
      .catch((error) => notifyOfRefusal(`${key} was not moved`, error));
  }

  const across = (step: number) => (place: Place) => {
    const to = columns[columns.findIndex(({ slug }) => slug === place.column) + step];
    // At the top it stays in sight, however long the column is.
    return to && { column: to.slug, before: to.cards.find(({ key }) => key !== place.card)?.key };
  };
  const along =
    (step: 1 | -1) =>
    ({ card, column, neighbour }: Place) => {
      const before = neighbour(step > 0 ? 2 : -1);
      // With no card to stand above, it would go to the bottom, past all those that are not read yet.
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

  useKeys({
    down: () => focusAlong(1),
    up: () => focusAlong(-1),
    left: () => focusAcross(-1),
    right: () => focusAcross(1),
    moveDown: () => carry(along(1)),
    moveUp: () => carry(along(-1)),
    moveLeft: () => carry(across(-1)),
    moveRight: () => carry(across(1)),
    select: () => {
      const card = focusedCard();
      if (card) toggle(card);
    },
    selectColumn: selectFocusedColumn,
    deselect: () => select([]),
    group: () => change({ group: view.group ? undefined : 'epic' }),
  });
}
