import { Group, Stack, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconClock,
  IconHourglass,
} from '@tabler/icons-react';
import type { Trial } from '#browser-contracts/release/v1/trial';
import design from '../design/design.module.css';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { shortCommit } from '../design/words.js';
import { Transcript } from '../transcript/transcript.view.js';

const STATES: Record<string, MarkStyle & { words: string }> = {
  queued: { icon: IconClock, words: 'Queued' },
  running: { icon: 'pulse', tone: 'attention', words: 'Running' },
  passed: { icon: IconCircleCheck, tone: 'good', words: 'Passed' },
  failed: { icon: IconCircleX, tone: 'bad', words: 'Failed' },
};
const UNFINISHED = { icon: IconCircleOff, words: 'Did not finish' };

export const isUnderWay = (trial?: Trial) =>
  trial?.state === 'queued' || trial?.state === 'running';

export function TrialView({ trial }: { trial: Trial }) {
  const { id, project, card, state, waiting, commit, findings, startTime, endTime } = trial;
  const { words, ...look } = STATES[state] ?? UNFINISHED;
  return (
    <Stack component="section" aria-label="Trial" gap="xs">
      <Group gap="xs" role="status">
        <Mark {...look}>{words}</Mark>
        <Text span size="xs" c="dimmed">
          {commit && `at ${shortCommit(commit)}, `}
          {endTime ? <TimeAgo time={endTime} /> : startTime && <Duration start={startTime} />}
        </Text>
      </Group>
      {waiting && (
        <Notice icon={IconHourglass}>
          <Sentence text={waiting} />
        </Notice>
      )}
      {findings.map((finding, index) => (
        <Notice key={index} icon={IconAlertTriangle} tone="attention">
          <Sentence text={finding} />
        </Notice>
      ))}
      {startTime && (
        <Stack className={design.panel} gap={0} mah={420}>
          <Transcript
            key={id}
            card={card}
            job={id}
            live={isUnderWay(trial)}
            printedBy={`yardmaster project try ${project}`}
          />
        </Stack>
      )}
    </Stack>
  );
}
