import { ActionIcon } from '@mantine/core';
import { IconArrowsDiagonal, IconLayoutColumns } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { ChecksMark } from '../cards/pull-request-marks.view.js';
import { isAtWork } from '../cards/round.view.js';
import { useDemos } from '../demos/demos.hook.js';
import { StateMark } from '../demos/state-mark.view.js';
import design from '../design/design.module.css';
import { Mark } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';
import classes from './card-page.module.css';
import { useCard, useCardSearch } from './card.hook.js';
import { isConversation, type View, type Views } from './views.js';

export function Tabs({ views, shown }: { views: Views; shown: View[] }) {
  const { project, key, type, round, pullRequest } = useCard();
  const { demos, enabled } = useDemos();
  const [search, change] = useCardSearch();
  const alone = search.beside === 'nothing';
  const demo = demos?.[0];
  const besideOf = (view: View) => (isConversation(view) ? views.work : views.conversation);

  const tab = (view: View, mark?: ReactNode) => (
    <Link
      to={`/projects/$project/cards/$card/${view}`}
      params={{ project, card: key }}
      search={{ ...search, beside: alone ? 'nothing' : besideOf(view) }}
      className={design.tab}
      aria-current={shown.includes(view) ? 'page' : undefined}
    >
      {capitalised(view)}
      {mark}
    </Link>
  );
  const label = alone ? 'Show two panes' : 'Show one pane';
  return (
    <nav className={classes.tabs} aria-label="Card">
      <div>
        {tab('overview')}
        {tab(
          'transcript',
          round && isAtWork(round) && <Mark icon="pulse" tone="live" label="Live" />,
        )}
      </div>
      <div>
        {type === 'analysis' && tab('report')}
        {tab('diff')}
        {tab('evidence', pullRequest && <ChecksMark pull={pullRequest} bare />)}
        {(demo ?? enabled) && tab('demo', demo && <StateMark demo={demo} bare />)}
        {tab('details')}
        <ActionIcon
          aria-label={label}
          title={label}
          visibleFrom="md"
          ml="auto"
          c="dimmed"
          onClick={() => change({ beside: alone ? besideOf(views.front) : 'nothing' })}
        >
          {alone ? <IconLayoutColumns size={15} /> : <IconArrowsDiagonal size={15} />}
        </ActionIcon>
      </div>
    </nav>
  );
}
