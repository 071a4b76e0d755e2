import { Stack, Text, Title } from '@mantine/core';
import type { PullRequest } from '#browser-contracts/release/v1/pull_request';
import { shortCommit } from '../design/words.js';
import { CheckView } from './check.view.js';

const MEANINGS: Record<string, string> = {
  pending: 'It is checked too, to find out whether the failure is this card’s own.',
  failed: 'It fails the check without this card’s work.',
  passed: 'It passes the check, so the failure is this card’s own.',
  mended: 'It passes the check again, and the card is being brought up to date with it.',
};

/** How the base does at the check that the card has failed. */
export function BaseCheckView({ pull, opened }: { pull: PullRequest; opened?: string }) {
  if (!pull.baseCheck) return null;
  const { state, check, card } = pull.baseCheck;
  return (
    <Stack component="section" aria-label="Base branch" gap={8}>
      <Title order={2} fz="sm">
        Base branch <bdi>{pull.baseBranch}</bdi> {check && <code>{shortCommit(check.commit)}</code>}
      </Title>
      <Text size="sm" c="dimmed">
        {MEANINGS[state]}
      </Text>
      {check && <CheckView check={check} card={card} open={check.id === opened} />}
    </Stack>
  );
}
