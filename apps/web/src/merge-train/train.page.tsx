import { useQuery } from '@connectrpc/connect-query';
import { Box, Button, Text } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import {
  IconAlertTriangle,
  IconCircleX,
  IconClock,
  IconEye,
  IconGitMerge,
  IconRobot,
  IconStack2,
} from '@tabler/icons-react';
import { useState } from 'react';
import { type TrainEntry, TrainService } from '#browser-contracts/release/v1/train';
import { CardLink } from '../cards/card-marks.view.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Page, Subsection } from '../design/layout.view.js';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { Sentence } from '../design/sentence.view.js';
import { settleRows, SteadyList } from '../design/steady-list.view.js';
import evidence from '../evidence/evidence.module.css';
import { ForgeLink } from '../forge/forge-link.view.js';
import { useProject } from '../projects/project.hook.js';
import { Transcript } from '../transcript/transcript.view.js';

/** The train is polled, because no stream reports it. A poll sends nothing to the forge. */
const POLL_MS = 2000;

const REASONS: Record<string, MarkStyle & { children: string }> = {
  turn: { children: 'Waiting', icon: IconClock },
  update: { children: 'Updating', icon: 'pulse', tone: 'live' },
  checks: { children: 'Checking', icon: 'pulse', tone: 'attention' },
  merge: { children: 'Merging', icon: 'pulse', tone: 'special' },
  failed: { children: 'Checks failed', icon: IconCircleX, tone: 'bad' },
  conflict: { children: 'Conflict', icon: IconAlertTriangle, tone: 'bad' },
  judgement: { children: 'To be judged', icon: IconEye, tone: 'attention' },
  stack: { children: 'Stacked', icon: IconStack2 },
  fix: { children: 'Being fixed', icon: IconRobot },
  problem: { children: 'Held up', icon: IconAlertTriangle, tone: 'attention' },
};

export function TrainPage() {
  const { project } = useProject();
  useDocumentTitle(`Merge train · ${project.name}`);
  const { data, error } = useQuery(
    TrainService.method.getTrain,
    { project: project.key },
    { refetchInterval: POLL_MS },
  );
  if (!data) return <LoadingOrError what="The merge train" error={error} />;
  const { entries } = data;
  return (
    <Page title="Merge train">
      <RefusalNotice error={error} />
      {entries.length === 0 && (
        <EmptyState icon={IconGitMerge} title="Nothing is waiting to merge">
          Press Merge on a finished card, or turn on auto-merge in Settings. Cards then line up
          here, and each in turn is brought up to date, checked and merged.
        </EmptyState>
      )}
      <Entries title="In line" entries={entries.filter(({ place }) => place)} />
      <Entries title="Stepped out" entries={entries.filter(({ place }) => !place)} />
    </Page>
  );
}

function Entries({ title, entries }: { title: string; entries: TrainEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <Subsection title={title} gap={6}>
      <SteadyList items={entries} keyOf={({ pullRequest }) => `${pullRequest}`}>
        {(entry) => <Entry entry={entry} />}
      </SteadyList>
    </Subsection>
  );
}

function Entry({ entry }: { entry: TrainEntry }) {
  const { place, card, title, reason, message, url, pullRequest, revertCheck } = entry;
  const [logOpen, setLogOpen] = useState(false);
  const look = REASONS[reason];
  function toggleLog() {
    // Without this, the row would keep the height of a log that has just been closed.
    settleRows();
    setLogOpen(!logOpen);
  }
  return (
    <>
      <Text inherit c="dimmed" w={20} ta="right">
        {place}
      </Text>
      <Box flex="1 1 240px" py={2} miw={0}>
        <Text inherit fw={500}>
          {card ? (
            <CardLink card={card} className={rows.opener}>
              {card} <bdi>{title}</bdi>
            </CardLink>
          ) : (
            title
          )}
        </Text>
        <Text size="xs" c="dimmed">
          <Sentence text={message} />
        </Text>
      </Box>
      {revertCheck && (
        <Button variant="default" aria-expanded={logOpen} onClick={toggleLog}>
          Check log
        </Button>
      )}
      {look && <Mark {...look} />}
      <ForgeLink url={url}>#{pullRequest}</ForgeLink>
      {revertCheck && logOpen && (
        <Box flex="1 1 100%" className={evidence.log}>
          <Transcript
            key={revertCheck.job}
            card={revertCheck.card}
            job={revertCheck.job}
            live={reason === 'checks'}
          />
        </Box>
      )}
    </>
  );
}
