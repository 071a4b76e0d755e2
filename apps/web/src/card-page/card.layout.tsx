import { useQuery } from '@connectrpc/connect-query';
import { Group, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconChevronRight } from '@tabler/icons-react';
import { Link, Outlet, useParams } from '@tanstack/react-router';
import { Fragment } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { CardLink } from '../cards/card.link.js';
import { TypeMark } from '../cards/card.marks.js';
import { ChecksMark } from '../cards/pull-request.marks.js';
import { isAtWork } from '../cards/round.mark.js';
import { DemoLink } from '../demos/demo.link.js';
import design from '../design/design.module.css';
import { Unread } from '../design/empty.view.js';
import { Mark } from '../design/mark.view.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';
import { ReportLink } from '../reports/report.link.js';
import { Actions } from './actions.view.js';
import classes from './card-page.module.css';
import { CardContext } from './card.context.js';
import { Editable } from './editable.view.js';
import { Properties } from './properties.view.js';
import { Rounds } from './rounds.view.js';
import { Standing } from './standing.view.js';

export function CardLayout() {
  const { card: key } = useParams({ from: '/shell/projects/$project/cards/$card' });
  const { data: card, error } = useQuery(
    CardService.method.getCard,
    { card: key },
    { refetchInterval: BACKSTOP_MS },
  );
  useDocumentTitle(card ? `${card.key} ${card.title}` : key);
  if (!card) return <Unread what="This card" error={error} />;
  return (
    <CardContext value={card}>
      <div className={classes.page}>
        <div className={classes.body}>
          <div className={classes.head}>
            <Group gap="xs" mih={30}>
              <Crumbs card={card} />
              <Actions />
            </Group>
            <Editable name="title" text={card.title} changeOf={(title) => ({ title })} oneLine>
              <Title order={1} dir="auto">
                {card.title}
              </Title>
            </Editable>
            <Standing />
            <Tabs card={card} />
          </div>
          <div className={classes.tab}>
            <Outlet />
          </div>
        </div>
        <aside className={classes.side}>
          <Properties />
          <Rounds />
        </aside>
      </div>
    </CardContext>
  );
}

function Crumbs({ card }: { card: Card }) {
  const step = <IconChevronRight size={12} aria-hidden />;
  return (
    <nav className={classes.crumbs} aria-label="Ancestors">
      <Link to="/projects/$project" params={{ project: card.project }}>
        Board
      </Link>
      {card.ancestors.map(({ key, title, type }) => (
        <Fragment key={key}>
          {step}
          <TypeMark type={type} />
          <CardLink card={key} title={title}>
            {key}
          </CardLink>
        </Fragment>
      ))}
      {step}
      <TypeMark type={card.type} />
      {card.key}
    </nav>
  );
}

function Tabs({ card }: { card: Card }) {
  const tab = {
    params: { project: card.project, card: card.key },
    activeOptions: { exact: true, includeSearch: false },
    className: design.tab,
  };
  return (
    <Group component="nav" aria-label="Card" gap={2} wrap="nowrap">
      <ReportLink card={card} />
      <Link to="/projects/$project/cards/$card" {...tab}>
        Overview
      </Link>
      <Link to="/projects/$project/cards/$card/transcript" {...tab}>
        Transcript
        {card.round && isAtWork(card.round) && <Mark icon="pulse" tone="live" label="Live" />}
      </Link>
      <Link to="/projects/$project/cards/$card/diff" {...tab}>
        Diff
      </Link>
      <Link to="/projects/$project/cards/$card/evidence" {...tab}>
        Evidence
        {card.pullRequest && <ChecksMark pull={card.pullRequest} bare />}
      </Link>
      <DemoLink />
    </Group>
  );
}
