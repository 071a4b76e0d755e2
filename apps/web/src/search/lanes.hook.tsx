import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { useAllPages } from '../api/paging.hook.js';
import { CardLink, RollupMark, TypeMark } from '../cards/card-marks.view.js';
import { useStore } from '../design/store.js';
import { useProject } from '../projects/project.hook.js';
import { requestOf, useBoardView, valuesOf } from './board-view.hook.js';
import classes from './search.module.css';
import { selection, toggle } from './selection.js';

export const useBoardFilter = () => requestOf(useBoardView().view);

export const useSelection = () => ({ selected: useStore(selection), toggle });

/** A grouped board has a lane for each epic that the filter allows, and one for the rest. */
export function useLanes() {
  const { view } = useBoardView();
  const epics = useEpics(view.group === 'epic');
  if (view.group !== 'epic' || !epics) return undefined;
  const chosen = valuesOf(view, 'epic');
  return [
    ...epics.map((epic) => ({ id: epic.key, head: <EpicHead epic={epic} /> })),
    { id: 'none', head: <h3 className={classes.lane}>No epic</h3> },
  ]
    .filter(({ id }) => chosen.length === 0 || chosen.includes(id))
    .map((lane) => ({ ...lane, filter: requestOf({ ...view, epic: lane.id }) }));
}

function EpicHead({ epic }: { epic: Card }) {
  return (
    <h3 className={classes.lane}>
      <TypeMark type="epic" />
      <CardLink card={epic.key}>
        <span className={classes.quiet}>{epic.key}</span> <bdi>{epic.title}</bdi>
      </CardLink>
      {epic.rollup && <RollupMark rollup={epic.rollup} />}
    </h3>
  );
}

export function useEpics(enabled: boolean) {
  const { project } = useProject();
  const query = useAllPages(
    CardService.method.listCards,
    { project: project.key, filter: { types: ['epic'] } },
    { enabled },
  );
  return query.data?.pages.flatMap((page) => page.cards);
}
