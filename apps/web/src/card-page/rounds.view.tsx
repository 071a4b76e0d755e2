import { Group, Stack, Text, Title } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { Round } from '#browser-contracts/board/v1/card';
import { isLive, PhaseMark, purposeOf } from '../cards/round.mark.js';
import { Duration } from '../design/time.view.js';
import classes from './card-page.module.css';
import { useCard } from './card.context.js';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

function tokensOf({ inputTokens, outputTokens }: Round) {
  if (inputTokens === undefined && outputTokens === undefined) return 'Tokens unknown';
  const [input, output] = [inputTokens, outputTokens].map((count) =>
    count === undefined ? 'unknown' : compact.format(count),
  );
  return `Tokens: ${input} in, ${output} out`;
}

function costOf({ costUsd }: Round) {
  if (costUsd === undefined) return 'cost unknown';
  return costUsd > 0 && costUsd < 0.005 ? 'under $0.01' : `$${costUsd.toFixed(2)}`;
}

export function Rounds() {
  const { rounds, key, project } = useCard();
  if (rounds.length === 0) return null;
  return (
    <Stack component="section" aria-label="Rounds" gap={4}>
      <Title order={2} fz="sm">
        Rounds
      </Title>
      <ol>
        {rounds.toReversed().map((round) => (
          <li key={round.id}>
            <Link
              to="/projects/$project/cards/$card/transcript"
              params={{ project, card: key }}
              search={{ round: round.number }}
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
                  {tokensOf(round)} · {costOf(round)}
                </Text>
              )}
            </Link>
          </li>
        ))}
      </ol>
    </Stack>
  );
}
