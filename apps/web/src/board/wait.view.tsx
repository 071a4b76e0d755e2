import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { Card } from '#browser-contracts/board/v1/card';
import { ActionButton, nextActionOf } from '../cards/actions.view.js';
import { Sentence } from '../design/sentence.view.js';
import { useProject } from '../projects/project.hook.js';
import { AnswerButton } from './answer.dialog.js';
import classes from './face.module.css';

const SMALL = { size: 'compact-xs', fz: 'xs', variant: 'default' } as const;
const FOR_A_RUNNER = ['no_runner', 'tag', 'program', 'sign_in', 'runner_unavailable'];

const isAsking = ({ parking, waiting, round }: Card) =>
  parking?.reason === 'answer' || waiting?.reason === 'answer' || round?.phase === 'waiting';

/** Shows why a card is not moving, with the button that clears the wait. */
export function Wait({ card }: { card: Card }) {
  const { columnOf } = useProject();
  // Every card in intake waits for a person to move it on, as the column's head says.
  const asAllHere = columnOf(card.column)?.role === 'intake' && card.waiting?.reason === 'person';
  if (asAllHere && !card.parking) return null;
  if (!card.waiting && !isAsking(card)) return null;
  return (
    <div className={classes.waiting}>
      {card.waiting && (
        <p>
          <Sentence text={card.waiting.message} />
        </p>
      )}
      <WaitAction card={card} />
    </div>
  );
}

function WaitAction({ card }: { card: Card }) {
  const { project, is } = useProject();
  const reason = card.waiting?.reason ?? '';
  if (!is('member')) return null;
  if (isAsking(card)) return <AnswerButton card={card.key} />;
  if (FOR_A_RUNNER.includes(reason)) {
    return (
      <Button {...SMALL} component={Link} to="/fleet">
        Runners
      </Button>
    );
  }
  if (reason === 'budget' && is('owner')) {
    return (
      <Button {...SMALL} component={Link} to={`/projects/${project.key}/settings/spending`}>
        Raise budget
      </Button>
    );
  }
  const action = nextActionOf(card, is);
  if (action === 'read') {
    const to = `/projects/${project.key}/cards/${card.key}`;
    return (
      <Button {...SMALL} component={Link} to={to} aria-label={`Read ${card.key}`}>
        Read
      </Button>
    );
  }
  return action && <ActionButton card={card} action={action} {...SMALL} />;
}
