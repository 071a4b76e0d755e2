import { equals } from '@bufbuild/protobuf';
import {
  IconClock,
  IconCoins,
  IconEye,
  IconPlayerTrackNext,
  IconRosetteDiscountCheck,
  IconVideo,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { memo, type ReactNode } from 'react';
import { type Card, CardSchema, type Spending } from '#browser-contracts/board/v1/card';
import { isHeldForReview } from '../cards/action.button.js';
import { CardLink } from '../cards/card.link.js';
import { AssigneeMark, PriorityMark, RollupMark, TypeMark } from '../cards/card.marks.js';
import { ParkingMark } from '../cards/parking.mark.js';
import { BaseMark, PullRequestMarks, StackedMark } from '../cards/pull-request.marks.js';
import { isAtWork } from '../cards/round.mark.js';
import { Mark } from '../design/mark.view.js';
import { costOf, dollars } from '../spending/spending.words.js';
import { Activity } from './activity.view.js';
import classes from './face.module.css';
import { useHasVideo } from './glance.context.js';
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
          <span className={classes.holder}>
            <AssigneeMark assignee={card.assignee} />
          </span>
        )}
      </div>
      <Body card={card} />
    </article>
  );
}

/** Every reading of the board, and every step of a drag, would otherwise draw all cards again. */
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
