import { IconRobot } from '@tabler/icons-react';
import type { Round } from '#browser-contracts/board/v1/card';
import { PhaseMark } from '../cards/round.mark.js';
import { Mark } from '../design/mark.view.js';
import { Duration } from '../design/time.view.js';
import { plainText } from '../transcript/terminal-text.js';
import classes from './face.module.css';
import { useActivity } from './glance.context.js';

/** Who is at work on a card, for how long, and on what at this moment. */
export function Activity({ round }: { round: Round }) {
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
