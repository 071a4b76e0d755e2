import { Stack } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { lazyRouteComponent as lazy, useChildMatches } from '@tanstack/react-router';
import { Suspense, useRef, useState } from 'react';
import { Composer } from '../conversation/composer.view.js';
import { TranscriptTab } from '../transcript/transcript.page.js';
import classes from './card-page.module.css';
import { useAddress, useCard } from './card.hook.js';
import { OverviewTab } from './overview.page.js';
import { Properties } from './properties.view.js';
import { Rounds } from './rounds.view.js';
import { Tabs } from './tabs.view.js';
import { viewsAt, whatMatters } from './views.js';

const WORK_TABS = {
  report: lazy(() => import('../reports/report.page.js'), 'ReportTab'),
  diff: lazy(() => import('../diff/diff.page.js'), 'DiffTab'),
  evidence: lazy(() => import('../evidence/evidence.page.js'), 'EvidenceTab'),
  demo: lazy(() => import('../demos/demo.page.js'), 'DemoTab'),
  details: () => (
    <Stack gap={24} maw={520}>
      <Properties />
      <Rounds />
    </Stack>
  ),
};

/** Nothing is swapped under a reader's eyes, except when the card's first round begins. */
function useOpening() {
  const card = useCard();
  const begun = card.rounds.length > 0;
  const [opening, setOpening] = useState({ begun, ...whatMatters(card) });
  if (begun !== opening.begun) setOpening({ begun, ...whatMatters(card) });
  return opening;
}

export function Panes() {
  const card = useCard();
  const [{ beside }] = useAddress();
  const path = useChildMatches({ select: ([match]) => match?.routeId.split('/').at(-1) });
  const views = viewsAt(path, beside, useOpening());
  const narrow = useMediaQuery('(width < 62em)', false, { getInitialValueInEffect: false });
  const shown = narrow || beside === 'nothing' ? [views.front] : [views.talk, views.work];
  const WorkTab = WORK_TABS[views.work];
  const overview = useRef<HTMLDivElement>(null);
  const showLatest = () =>
    requestAnimationFrame(() => overview.current?.scrollTo({ top: overview.current.scrollHeight }));

  return (
    <div className={classes.panes} data-both={shown.length > 1 || undefined}>
      <Tabs {...{ views, shown }} />
      {shown.includes(views.talk) && (
        <section className={classes.talk} aria-label="Conversation">
          {views.talk === 'overview' ? <OverviewTab ref={overview} /> : <TranscriptTab />}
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
