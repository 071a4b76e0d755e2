import {
  Anchor,
  Button,
  CopyButton,
  Group,
  Stack,
  Text,
  Title,
  UnstyledButton,
} from '@mantine/core';
import {
  IconArrowBackUp,
  IconChevronRight,
  IconCircleCheck,
  IconGavel,
  IconHelpCircle,
  IconHourglass,
} from '@tabler/icons-react';
import { useState } from 'react';
import type { Release, ReleaseCard, Step } from '#browser-contracts/release/v1/release';
import { confirming } from '../cards/card-commands.js';
import { CardLink } from '../cards/card-marks.view.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TextDialog } from '../design/text.dialog.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { capitalised, shortCommit } from '../design/words.js';
import { JobStateMark } from '../evidence/check.view.js';
import classes from '../evidence/evidence.module.css';
import { ForgeLink } from '../forge/forge-link.view.js';
import { useProject } from '../projects/project.hook.js';
import { Transcript } from '../transcript/transcript.view.js';
import { releases } from './release-client.js';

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

function StepView({ step, card }: { step: Step; card: string }) {
  const [open, setOpen] = useState(false);
  return (
    <div className={design.panel}>
      <UnstyledButton className={classes.bar} aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={14} aria-hidden />
        <Text span inherit fw={500} w={64}>
          {capitalised(step.kind)}
        </Text>
        <Text span inherit c="dimmed" flex={1} truncate title={step.summary}>
          {step.summary}
        </Text>
        <Text span size="xs" c="dimmed">
          <Duration start={step.startTime} end={step.endTime} />
        </Text>
        <JobStateMark state={step.state} />
      </UnstyledButton>
      {open && step.command && (
        <div className={classes.log}>
          <Transcript card={card} job={step.id} live={!step.endTime} />
        </div>
      )}
      {open && !step.command && (
        <Text size="sm" p="sm">
          The forge keeps the log. <ForgeLink url={step.url}>Open the deployment</ForgeLink>
        </Text>
      )}
    </div>
  );
}

function Decisions({ release }: { release: Release }) {
  const { project, version, actions, steps, warning, verdict } = release;
  const [rejecting, setRejecting] = useState(false);
  const settle = useCommand(async () => {
    const answer = await choose({
      title: `How did the ${steps.at(-1)?.kind} of ${version} go?`,
      message: 'Look at production first. If the command still runs, it is stopped.',
      answers: { failed: 'It failed', succeeded: 'It succeeded' },
    });
    if (!answer) return;
    await releases.settleRelease({ project, version, succeeded: answer === 'succeeded' });
  }, 'The release was not settled');
  const approve = useCommand(
    () =>
      confirming({ title: `Call ${version} good?`, button: 'Release anyway' }, (confirmed) =>
        releases.judgeRelease({ project, version, good: true, confirmed }),
      ),
    'The verdict was not taken',
  );
  return (
    <Group gap="xs">
      {actions.includes('settle') && (
        <Button variant="default" onClick={() => settle.mutate()}>
          Settle
        </Button>
      )}
      {actions.includes('judge') && (
        <>
          {!verdict && (
            <Button variant={warning ? 'filled' : 'default'} onClick={() => setRejecting(true)}>
              Bad release
            </Button>
          )}
          <Button
            variant={warning ? 'default' : 'filled'}
            loading={approve.isPending}
            onClick={() => approve.mutate()}
          >
            Good release
          </Button>
        </>
      )}
      {rejecting && (
        <TextDialog
          title={`Revert ${version}`}
          explanation="The rollback command runs, if there is one. Then its cards are reverted, and go back to their agents with what you write here."
          label="What is wrong"
          button="Revert"
          send={(reason) => releases.judgeRelease({ project, version, good: false, reason })}
          onClose={() => setRejecting(false)}
        />
      )}
    </Group>
  );
}
