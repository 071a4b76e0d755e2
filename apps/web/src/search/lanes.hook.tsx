import { useInfiniteQuery } from '@connectrpc/connect-query';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { CardLink, RollupMark, TypeMark } from '../cards/card-marks.view.js';
import { useStore } from '../design/store.js';
import { useProject } from '../projects/project.hook.js';
import { requestOf, useView, valuesOf } from './board-view.hook.js';
import classes from './search.module.css';
import { selection, toggle } from './selection.js';

export const useBoardFilter = () => requestOf(useView().view);

export const useSelection = () => ({ selected: useStore(selection), toggle });

/** When grouped, a lane for each epic that the filter allows, and last one for the other cards. */
export function useLanes() {
  const { view } = useView();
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
  const query = useInfiniteQuery(
    CardService.method.listCards,
    { project: project.key, filter: { types: ['epic'] }, pageSize: LARGEST_PAGE, pageToken: '' },
    { ...paging, enabled },
  );
  useEveryPage(query);
  return query.data?.pages.flatMap((page) => page.cards);
}
