import { ActionIcon, Stack } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { IconArrowsDiagonal, IconLayoutColumns } from '@tabler/icons-react';
import { lazyRouteComponent as lazy, Link, useChildMatches } from '@tanstack/react-router';
import { type ReactNode, Suspense, useRef, useState } from 'react';
import { ChecksMark } from '../cards/pull-request-marks.view.js';
import { isAtWork } from '../cards/round.view.js';
import { Composer } from '../conversation/composer.view.js';
import { useDemos } from '../demos/demos.hook.js';
import { StateMark } from '../demos/state-mark.view.js';
import design from '../design/design.module.css';
import { Mark } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';
import { TranscriptPage } from '../transcript/transcript.page.js';
import classes from './card-page.module.css';
import { useCard, useCardSearch } from './card.hook.js';
import { OverviewPage } from './overview.page.js';
import { Properties } from './properties.view.js';
import { Rounds } from './rounds.view.js';
import { defaultViews, isConversation, type View, type Views, viewsAt } from './views.js';

const WORK_TABS = {
  report: lazy(() => import('../reports/report.page.js'), 'ReportPage'),
  diff: lazy(() => import('../diff/diff.page.js'), 'DiffPage'),
  evidence: lazy(() => import('../evidence/evidence.page.js'), 'EvidencePage'),
  demo: lazy(() => import('../demos/demo.page.js'), 'DemoPage'),
  details: () => (
    <Stack gap={24} maw={520}>
      <Properties />
      <Rounds />
    </Stack>
  ),
};

/**
 * The default views are chosen once, so that nothing changes while the person reads. They are
 * chosen again only when the card's first round begins.
 */
function useDefaultViews() {
  const card = useCard();
  const begun = card.rounds.length > 0;
  const [defaults, setDefaults] = useState({ begun, ...defaultViews(card) });
  if (begun !== defaults.begun) setDefaults({ begun, ...defaultViews(card) });
  return defaults;
}

export function Panes() {
  const card = useCard();
  const [{ beside }] = useCardSearch();
  const path = useChildMatches({ select: ([match]) => match?.routeId.split('/').at(-1) });
  const views = viewsAt(path, beside, useDefaultViews());
  const narrow = useMediaQuery('(width < 62em)', false, { getInitialValueInEffect: false });
  const shown = narrow || beside === 'nothing' ? [views.front] : [views.conversation, views.work];
  const WorkTab = WORK_TABS[views.work];
  const overview = useRef<HTMLDivElement>(null);
  const showLatest = () =>
    requestAnimationFrame(() => overview.current?.scrollTo({ top: overview.current.scrollHeight }));

  return (
    <div className={classes.panes} data-both={shown.length > 1 || undefined}>
      <Tabs {...{ views, shown }} />
      {shown.includes(views.conversation) && (
        <section className={classes.conversation} aria-label="Conversation">
          {views.conversation === 'overview' ? <OverviewPage ref={overview} /> : <TranscriptPage />}
          <Composer key={card.key} card={card} onSent={showLatest} />
        </section>
      )}
      {shown.includes(views.work) && (
        <section key={views.work} className={classes.work} aria-label="Work" tabIndex={0}>
          <Suspense>
            <WorkTab />
          </Suspense>
        </section>
      )}
    </div>
  );
}

function Tabs({ views, shown }: { views: Views; shown: View[] }) {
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
