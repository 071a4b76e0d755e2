import type { Card } from '#browser-contracts/board/v1/card';
import { CardLink } from '../cards/card.link.js';
import { RollupMark, TypeMark } from '../cards/card.marks.js';
import { useStore } from '../design/store.js';
import { useEpics } from './epics.hook.js';
import classes from './finding.module.css';
import { selection, toggle } from './selection.js';
import { useView } from './view.hook.js';
import { requestOf, valuesOf } from './view.js';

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
