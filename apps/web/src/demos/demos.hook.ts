import { useQuery } from '@connectrpc/connect-query';
import { type Demo, DemoService } from '#browser-contracts/demo/v1/demo';
import { useCard } from '../card-page/card.context.js';
import { useRereading } from '../evidence/evidence.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

/** A demo moves no card, so the board's stream says nothing of it. */
const UNDER_WAY_POLL_MS = 1500;

const isUnderWay = ({ state }: Demo) => state === 'waiting' || state === 'recording';

export function useDemos() {
  const { key, project } = useCard();
  const settings = useQuery(DemoService.method.getDemoSettings, { project });
  const { data, error, refetch } = useQuery(
    DemoService.method.listDemos,
    { card: key },
    {
      refetchInterval: ({ state }) =>
        state.data?.demos.some(isUnderWay) ? UNDER_WAY_POLL_MS : BACKSTOP_MS,
    },
  );
  useRereading(refetch);
  return { demos: data?.demos, enabled: settings.data?.enabled, error };
}
