import { useQuery } from '@connectrpc/connect-query';
import { Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import {
  IconArchive,
  IconChevronRight,
  IconCircleCheck,
  IconEye,
  IconHourglass,
  IconPlayerPause,
  IconRobot,
} from '@tabler/icons-react';
import { Link, useParams } from '@tanstack/react-router';
import { Fragment } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { CardLink, ColumnMark, TypeMark } from '../cards/card-marks.view.js';
import { isAtWork, PhaseMark, purposeOf } from '../cards/round.view.js';
import { isOpen, OpenQuestions } from '../conversation/question.view.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { RefusedHosts } from '../environment/refused-hosts.view.js';
import { useProject } from '../projects/project.hook.js';
import { Actions } from './actions.view.js';
import classes from './card-page.module.css';
import { CardContext, useCard } from './card.hook.js';
import { Editable } from './editable.view.js';
import { Panes } from './panes.view.js';

export function CardPage() {
  const { card: key } = useParams({ from: '/shell/projects/$project/cards/$card' });
  const { data: card, error } = useQuery(
    CardService.method.getCard,
    { card: key },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  useDocumentTitle(card ? `${card.key} ${card.title}` : key);
  if (!card) return <LoadingOrError what="This card" error={error} />;
  return (
    <CardContext value={card}>
      <div className={classes.page}>
        <div className={classes.head}>
          <Group gap="xs" mih={30}>
            <Breadcrumbs card={card} />
            <Actions />
          </Group>
          <Editable name="title" text={card.title} changeOf={(title) => ({ title })} oneLine>
            <Title order={1} dir="auto">
              {card.title}
            </Title>
          </Editable>
          <StatusNotice />
          <RefusedHosts refused={card.refusedHosts} />
        </div>
        <Panes />
      </div>
    </CardContext>
  );
}

function Breadcrumbs({ card }: { card: Card }) {
  const { columnOf } = useProject();
  const step = <IconChevronRight size={12} aria-hidden />;
  return (
    <nav className={classes.breadcrumbs} aria-label="Ancestors">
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
      <span className={classes.column}>
        <ColumnMark slug={card.column} />
        {columnOf(card.column)?.name}
      </span>
    </nav>
  );
}

/** Says what is happening to the card, or why nothing is. */
function StatusNotice() {
  const card = useCard();
  const { key, archived, waiting, parking, round, closeTime, pullRequest, questions } = card;
  if (archived) return <Notice icon={IconArchive}>This card is archived.</Notice>;

  const open = questions.filter(isOpen);
  if (open.length > 0) return <OpenQuestions card={key} questions={open} />;
  if (waiting) {
    const unparked = card.needs ? IconEye : IconHourglass;
    return (
      <Notice icon={parking ? IconPlayerPause : unparked} tone={card.needs ? 'attention' : 'plain'}>
        <Sentence text={waiting.message} />
      </Notice>
    );
  }
  if (round && isAtWork(round)) {
    const phase = (
      <Group gap="xs">
        <PhaseMark round={round} />
        <Text span size="xs" c="dimmed">
          <Duration start={round.startTime} />
        </Text>
      </Group>
    );
    return (
      <Notice icon={IconRobot} tone="live" remedy={phase}>
        {purposeOf(round)} by {round.agent}
      </Notice>
    );
  }
  if (!closeTime) return null;
  return (
    <Notice icon={IconCircleCheck} tone="good">
      {pullRequest?.state === 'merged' ? 'Merged and closed' : 'Closed'}{' '}
      <TimeAgo time={closeTime} />.
    </Notice>
  );
}
