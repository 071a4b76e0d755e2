import { equals } from '@bufbuild/protobuf';
import {
  IconClock,
  IconCoins,
  IconEye,
  IconPlayerTrackNext,
  IconRobot,
  IconRosetteDiscountCheck,
  IconVideo,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { memo, type ReactNode } from 'react';
import { type Card, CardSchema, type Round, type Spending } from '#browser-contracts/board/v1/card';
import { isHeldForReview } from '../cards/actions.view.js';
import {
  AssigneeMark,
  CardLink,
  ParkingMark,
  PriorityMark,
  RollupMark,
  TypeMark,
} from '../cards/card-marks.view.js';
import { BaseMark, PullRequestMarks, StackedMark } from '../cards/pull-request-marks.view.js';
import { isAtWork, PhaseMark } from '../cards/round.view.js';
import { Mark } from '../design/mark.view.js';
import { Duration } from '../design/time.view.js';
import { costOf, dollars } from '../design/words.js';
import { plainText } from '../transcript/terminal-text.js';
import { useActivity, useHasVideo } from './face-data.hook.js';
import classes from './face.module.css';
import { Wait } from './wait.view.js';

export function Face({ card, handle }: { card: Card; handle?: ReactNode }) {
  const agent = card.round && isAtWork(card.round) ? card.round.agent : undefined;
  return (
    <article className={classes.face} aria-label={card.key} data-live={agent && true}>
      <div className={classes.line}>
        <TypeMark type={card.type} />
        {card.key}
        {card.priority !== 'normal' && <PriorityMark priority={card.priority} />}
        {card.express && <Mark icon={IconPlayerTrackNext} label="Express" />}
        {card.preApproved && <Mark icon={IconRosetteDiscountCheck} label="Pre-approved" />}
        {handle}
        {card.assignee && card.assignee.who.value !== agent && (
          <span className={classes.assignee}>
            <AssigneeMark assignee={card.assignee} />
          </span>
        )}
      </div>
      <Body card={card} />
    </article>
  );
}

/** Without `memo`, every refetch and every step of a drag would render all cards again. */
const Body = memo(
  function Body({ card }: { card: Card }) {
    const round = card.round && isAtWork(card.round) ? card.round : undefined;
    const place = card.waiting?.place;
    return (
      <>
        <CardLink card={card.key} className={classes.title} dir="auto" draggable={false} data-title>
          {card.title}
        </CardLink>
        <div className={classes.marks}>
          <ParkingMark card={card} />
          {isHeldForReview(card) && (
            <Mark icon={IconEye} tone="attention">
              Human review
            </Mark>
          )}
          {place !== undefined && <Mark icon={IconClock}>Queued, no. {place}</Mark>}
          {card.rollup && <RollupMark rollup={card.rollup} />}
          {card.pullRequest && <PullRequestMarks pull={card.pullRequest} />}
          <BaseMark card={card} />
          <StackedMark card={card} />
          {card.spending && <CostMark spending={card.spending} />}
          {card.branch && <VideoMark card={card} />}
        </div>
        {round && <Activity round={round} />}
        <Wait card={card} />
      </>
    );
  },
  (before, after) => equals(CardSchema, before.card, after.card),
);

/** A cost that no program has reported is left out, never shown as zero. */
function CostMark({ spending }: { spending: Spending }) {
  const { rounds, roundsOfUnknownCost: unknown, costUsd } = spending;
  if (unknown === rounds) return null;
  return (
    <Mark icon={IconCoins} label={`Cost: ${costOf(spending)}`}>
      {dollars(costUsd)}
      {unknown > 0 && '+'}
    </Mark>
  );
}

function VideoMark({ card: { project, key } }: { card: Card }) {
  return (
    useHasVideo(key) && (
      <Link
        to="/projects/$project/cards/$card/demo"
        params={{ project, card: key }}
        className={classes.video}
        aria-label={`Video of ${key}`}
        draggable={false}
      >
        <Mark icon={IconVideo} tone="special">
          Video
        </Mark>
      </Link>
    )
  );
}

/** Shows which agent works on a card, for how long, and what it is doing now. */
function Activity({ round }: { round: Round }) {
  const now = useActivity(round.id);
  return (
    <div className={classes.activity}>
      <div className={classes.line}>
        <PhaseMark round={round} />
        <Duration start={round.startTime} />
      </div>
      <Mark icon={IconRobot}>
        {round.agent}
        {round.cause === 'fix' && ', fixing'}
      </Mark>
      {now && (
        <div className={classes.doing} data-kind={now.kind}>
          <p dir="auto">{plainText(now.text)}</p>
          {now.kind === 'tool_call' && <Duration start={now.time} />}
        </div>
      )}
    </div>
  );
}
