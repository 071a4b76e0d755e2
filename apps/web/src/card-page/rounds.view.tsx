import { Group, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { Round } from '#browser-contracts/board/v1/card';
import { isLive, PhaseMark, purposeOf } from '../cards/round.view.js';
import { Subsection } from '../design/layout.view.js';
import { Duration } from '../design/time.view.js';
import { compact, costOf, dollars, tokensOf } from '../design/words.js';
import classes from './card-page.module.css';
import { useCard } from './card.hook.js';

function usageOf({ inputTokens, outputTokens }: Round) {
  if (inputTokens === undefined && outputTokens === undefined) return 'Tokens unknown';
  const [input, output] = [inputTokens, outputTokens].map((count) =>
    count === undefined ? 'unknown' : compact.format(count),
  );
  return `Tokens: ${input} in, ${output} out`;
}

export function Rounds() {
  const { rounds, spending, key, project } = useCard();
  if (rounds.length === 0) return null;
  return (
    <Subsection title="Rounds" gap={4}>
      {spending && spending.rounds > 1 && (
        <Text size="xs" c="dimmed">
          In all: {tokensOf(spending)} · {costOf(spending)}
        </Text>
      )}
      <ol>
        {rounds.toReversed().map((round) => (
          <li key={round.id}>
            <Link
              to="/projects/$project/cards/$card/transcript"
              params={{ project, card: key }}
              search={{ round: round.number, beside: 'details' }}
              className={classes.round}
            >
              <Group justify="space-between" gap="xs" fz="sm">
                {round.number}. {purposeOf(round)}
                <PhaseMark round={round} />
              </Group>
              <Group justify="space-between" gap="xs" fz="xs" c="dimmed">
                {round.agent}
                {(round.endTime || isLive(round)) && (
                  <Duration start={round.startTime} end={round.endTime} />
                )}
              </Group>
              {round.startTime && (
                <Text size="xs" c="dimmed">
                  {usageOf(round)} ·{' '}
                  {round.costUsd === undefined ? 'cost unknown' : dollars(round.costUsd)}
                </Text>
              )}
            </Link>
          </li>
        ))}
      </ol>
    </Subsection>
  );
}
