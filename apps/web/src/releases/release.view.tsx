import { Anchor, Button, CopyButton, Group, Stack, Text, Title } from '@mantine/core';
import {
  IconArrowBackUp,
  IconCircleCheck,
  IconGavel,
  IconHelpCircle,
  IconHourglass,
} from '@tabler/icons-react';
import type { Release, ReleaseCard } from '#browser-contracts/release/v1/release';
import { CardLink } from '../cards/card-marks.view.js';
import design from '../design/design.module.css';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import { capitalised, shortCommit } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { Decisions } from './decisions.view.js';
import { StepView } from './step.view.js';

const STATES: Record<string, MarkStyle> = {
  unsettled: { icon: IconHelpCircle, tone: 'attention' },
  judging: { icon: IconGavel, tone: 'attention' },
  released: { icon: IconCircleCheck, tone: 'good' },
  reverted: { icon: IconArrowBackUp, tone: 'bad' },
};

export const isInFlight = ({ state }: Release) => state !== 'released' && state !== 'reverted';

export function ReleaseView({ release }: { release: Release }) {
  const { version, state, commit, cards, steps, verdict, problem, actions } = release;
  const decides = useProject().is('approver') && actions.length > 0;
  return (
    <Stack component="section" aria-label={version} className={design.panel} p="lg" gap="sm">
      <Group gap="sm">
        <Title order={2}>{version}</Title>
        <Mark {...(STATES[state] ?? { icon: 'pulse', tone: 'live' })}>
          {capitalised(state.replace('_', ' '))}
        </Mark>
        <Text size="xs" c="dimmed" mr="auto">
          <code>{shortCommit(commit)}</code> · <TimeAgo time={release.createTime} />
        </Text>
        <CopyButton value={release.notes}>
          {({ copied, copy }) => (
            <Button variant="subtle" color="gray" onClick={copy}>
              {copied ? 'Copied' : 'Copy notes'}
            </Button>
          )}
        </CopyButton>
        {decides && <Decisions release={release} />}
      </Group>
      {isInFlight(release) && (
        <Notice icon={IconHourglass} tone={problem || state in STATES ? 'attention' : 'plain'}>
          <Sentence text={release.message} />
        </Notice>
      )}
      <ReleaseCards cards={cards} />
      {steps.length > 0 && (
        <Stack gap={6} role="group" aria-label="Evidence">
          {steps.map((step) => (
            <StepView key={step.id} step={step} card={cards.at(-1)?.card ?? ''} />
          ))}
        </Stack>
      )}
      {verdict && (
        <div>
          <Text size="sm" fw={500}>
            Judged {verdict.good ? 'good' : 'bad'} by <bdi>{verdict.judge}</bdi>
          </Text>
          {verdict.reason && <Markdown text={verdict.reason} />}
        </div>
      )}
    </Stack>
  );
}

export function ReleaseCards({ cards }: { cards: ReleaseCard[] }) {
  return (
    <Stack component="ul" aria-label="Cards" gap={2} m={0} p={0}>
      {cards.map(({ card, title, pullRequest }) => (
        <Text key={pullRequest} component="li" size="sm">
          <Anchor component={CardLink} card={card} inherit>
            {card}
          </Anchor>{' '}
          <bdi>{title}</bdi>
        </Text>
      ))}
    </Stack>
  );
}
