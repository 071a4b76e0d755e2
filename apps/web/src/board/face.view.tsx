import { equals } from '@bufbuild/protobuf';
import {
  IconClock,
  IconEye,
  IconPlayerTrackNext,
  IconRobot,
  IconRosetteDiscountCheck,
} from '@tabler/icons-react';
import { memo, type ReactNode } from 'react';
import { type Card, CardSchema, type Round } from '#browser-contracts/board/v1/card';
import { ActionButton, actionsOf, isHeldForReview } from '../cards/action.button.js';
import { CardLink } from '../cards/card.link.js';
import { AssigneeMark, PriorityMark, RollupMark, TypeMark } from '../cards/card.marks.js';
import { ParkingMark } from '../cards/parking.mark.js';
import { PullRequestMarks, StackedMark } from '../cards/pull-request.marks.js';
import { isAtWork, PhaseMark } from '../cards/round.mark.js';
import { Mark } from '../design/mark.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration } from '../design/time.view.js';
import { useProject } from '../projects/project.context.js';
import { AnswerButton } from './answer.dialog.js';
import classes from './face.module.css';

export function Face({ card, handle }: { card: Card; handle?: ReactNode }) {
  const live = card.round && isAtWork(card.round);
  return (
    <article className={classes.face} aria-label={card.key} data-live={live || undefined}>
      <div className={classes.line}>
        <TypeMark type={card.type} />
        {card.key}
        {card.priority !== 'normal' && <PriorityMark priority={card.priority} />}
        {card.express && <Mark icon={IconPlayerTrackNext} label="Express" />}
        {card.preApproved && <Mark icon={IconRosetteDiscountCheck} label="Pre-approved" />}
        {handle}
        {card.assignee && !live && (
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
        <CardLink card={card.key} className={classes.title} dir="auto" draggable={false}>
          {card.title}
        </CardLink>
        <div className={classes.marks}>
          {card.parking && <ParkingMark parking={card.parking} />}
          {isHeldForReview(card) && (
            <Mark icon={IconEye} tone="attention">
              Human review
            </Mark>
          )}
          {place !== undefined && <Mark icon={IconClock}>Queued, no. {place}</Mark>}
          {card.rollup && <RollupMark rollup={card.rollup} />}
          {card.pullRequest && <PullRequestMarks pull={card.pullRequest} />}
          <StackedMark card={card} />
        </div>
        {round && <Activity round={round} />}
        {(card.waiting ?? isAsking(card)) && <Wait card={card} sentence={card.waiting?.message} />}
      </>
    );
  },
  (before, after) => equals(CardSchema, before.card, after.card),
);

function Activity({ round }: { round: Round }) {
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
    </div>
  );
}

const isAsking = ({ parking, waiting, round }: Card) =>
  parking?.reason === 'answer' || waiting?.reason === 'answer' || round?.phase === 'waiting';

function Wait({ card, sentence }: { card: Card; sentence?: string }) {
  const { is } = useProject();
  const action = actionsOf(card, is).find((candidate) => candidate !== 'stop');
  const asked = isAsking(card) && is('member');
  return (
    <div className={classes.waiting}>
      {sentence && (
        <p>
          <Sentence text={sentence} />
        </p>
      )}
      {asked && <AnswerButton card={card.key} />}
      {action && !asked && (
        <ActionButton card={card} action={action} size="compact-xs" fz="xs" variant="default" />
      )}
    </div>
  );
}
