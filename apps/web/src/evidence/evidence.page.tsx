import { Group, Stack, Text, Title } from '@mantine/core';
import { IconChecklist } from '@tabler/icons-react';
import { useCard, useCardSearch } from '../card-page/card.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { shortCommit } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { OlderMark } from './annotation.view.js';
import { BaseCheckView } from './base-check.view.js';
import { type CommitEvidence, evidenceByCommit, isBlank } from './by-commit.js';
import { CheckView, ForgeCheckView } from './check.view.js';
import { useEvidence } from './evidence.hook.js';
import { PullRequestProblems, usePullRequests } from './pull-requests.js';
import { ReceiptView } from './receipt.view.js';
import { JudgementView, VerdictView } from './verdict.view.js';

/** One log is open at a time: the one in the URL, or else the latest check's until it passes. */
export function EvidencePage() {
  const { project } = useProject();
  const { key, receipts } = useCard();
  const { pulls, error } = usePullRequests(key);
  const review = useEvidence();
  const [search] = useCardSearch();
  if (!pulls || !(review.evidence ?? review.error))
    return <LoadingOrError what="The evidence" error={error} />;

  const [pull] = pulls;
  const { present, older } = evidenceByCommit(pulls, review.evidence);
  const [latest] = present.checks;
  const opened = search.check ?? (latest?.state === 'passed' ? undefined : latest?.id);
  const checking = pull?.url
    ? 'The forge runs the checks.'
    : project.checkCommand
      ? 'The check command runs on a clean checkout once the agent has finished.'
      : 'This project has no check command; an owner can set one in its settings.';
  return (
    <Stack gap="xl">
      <RefusalNotice error={review.error} />
      {pull && <PullRequestProblems pull={pull} />}
      {receipts.map((receipt) => (
        <ReceiptView key={receipt.pullRequest} receipt={receipt} />
      ))}
      {isBlank(present) && older.length === 0 ? (
        <EmptyState icon={IconChecklist} title="No evidence yet">
          Checks, verdicts and approvals gather here. {checking}
        </EmptyState>
      ) : (
        <Stack component="section" aria-label="Present work" gap={8}>
          <Title order={2} fz="sm">
            Present work {present.commit && <code>{shortCommit(present.commit)}</code>}
          </Title>
          {pull && pull.head !== pull.judgedCommit && (
            <Text size="sm" c="dimmed">
              This is {shortCommit(pull.judgedCommit)} with clean updates from {pull.baseBranch},
              which keep its verdicts and approvals.
            </Text>
          )}
          {pull && present.checks.length === 0 && (
            <Text size="sm" c="dimmed">
              No check has run on it. {checking}
            </Text>
          )}
          <Facts work={present} opened={opened} />
        </Stack>
      )}
      {pull && <BaseCheckView pull={pull} opened={opened} />}
      {older.map((work) => (
        <Stack key={work.commit ?? ''} component="section" aria-label="Older work" gap={8}>
          <Group gap="xs">
            <OlderMark commit={work.commit} />
            <Text span size="xs" c="dimmed">
              This says nothing of the present work.
            </Text>
          </Group>
          <Facts work={work} opened={opened} />
        </Stack>
      ))}
    </Stack>
  );
}

function Facts({ work, opened }: { work: CommitEvidence; opened?: string }) {
  return (
    <>
      {work.checks.map((check, index) =>
        check.id ? (
          <CheckView key={check.id} check={check} open={check.id === opened} />
        ) : (
          <ForgeCheckView key={index} check={check} />
        ),
      )}
      {work.judgements.map((judgement) => (
        <JudgementView key={judgement.id} judgement={judgement} />
      ))}
      {work.verdicts.map((verdict) => (
        <VerdictView key={verdict.round} verdict={verdict} />
      ))}
    </>
  );
}
