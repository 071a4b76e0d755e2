import { Box, Divider, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { IconRobot } from '@tabler/icons-react';
import { useCard, useCardSearch } from '../card-page/card.hook.js';
import { isLive, PhaseMark, purposeOf } from '../cards/round.view.js';
import { EmptyState } from '../design/empty-state.view.js';
import { Markdown } from '../design/markdown.view.js';
import { shortCommit } from '../design/words.js';
import { plainText } from './terminal-text.js';
import { Transcript } from './transcript.view.js';

/** If the URL names no round, the page follows the card from one round to the next. */
export function TranscriptPage() {
  const { key, rounds, round: latest } = useCard();
  const [search, change] = useCardSearch();
  const round = rounds.find(({ number }) => number === search.round) ?? latest;
  if (!round) {
    return (
      <Box flex={1}>
        <EmptyState icon={IconRobot} title="No agent has worked on this card">
          Once one starts, what it says and does appears here as it happens.
        </EmptyState>
      </Box>
    );
  }
  // The summary of a finished command only repeats the end of its output, so it is not shown.
  const echoed = round.program === 'command' && round.phase === 'finished';
  return (
    <Stack gap={0} flex={1} mih={0}>
      <Group gap="4px 12px" px={16} py={10}>
        <NativeSelect
          aria-label="Round"
          size="xs"
          data={rounds.map((other) => ({
            value: String(other.number),
            label: `${other.number}. ${purposeOf(other)} by ${other.agent}`,
          }))}
          value={round.number}
          onChange={(event) => change({ round: Number(event.target.value) })}
        />
        <PhaseMark round={round} />
        {round.commit && (
          <Text size="xs" c="dimmed" ff="monospace">
            {shortCommit(round.commit)}
          </Text>
        )}
      </Group>
      <Stack gap={0} flex={1} mih={0}>
        <Transcript key={round.id} card={key} job={round.id} live={isLive(round)}>
          {round.summary && !echoed && (
            <>
              <Divider label="Outcome" labelPosition="left" color="var(--line)" />
              <Markdown text={plainText(round.summary)} />
            </>
          )}
        </Transcript>
      </Stack>
    </Stack>
  );
}
