import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Box, Group, Text } from '@mantine/core';
import { IconBuilding, IconPlayerPlay, IconUser } from '@tabler/icons-react';
import { type CreateKeyResponse, type Key, KeyService } from '#browser-contracts/gateway/v1/people';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { Mark } from '../design/mark.view.js';
import { Secret } from '../design/one-time-secret.view.js';
import { capitalised, dateAndTime } from '../design/words.js';
import { Use } from '../login/logins.view.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

/** The keys that the caller manages, or those of one project or maker. */
export function useKeys(which: { project?: string; creator?: string } = {}) {
  const query = useInfiniteQuery(
    KeyService.method.listKeys,
    { ...which, pageSize: LARGEST_PAGE, pageToken: '' },
    // Not cached, since a dialog keeps every key that it has once listed.
    { ...paging, refetchInterval: BACKSTOP_MS, gcTime: 0 },
  );
  useEveryPage(query);
  return { keys: query.data?.pages.flatMap((page) => page.keys), error: query.error };
}

/** What a row says of a key. */
export function KeyFacts({ of: key }: { of: Key }) {
  return (
    <Box flex="1 1 160px" py={2} miw={0} style={{ overflowWrap: 'anywhere' }}>
      <Group gap="2px 12px">
        <Text inherit fw={500}>
          <bdi>{key.name}</bdi>
        </Text>
        <Mark icon={IconUser}>
          {capitalised(key.role)} in {key.project ?? 'every project'}
        </Mark>
        {key.startsWork && <Mark icon={IconPlayerPlay}>Starts work</Mark>}
        {key.installation && <Mark icon={IconBuilding}>The installation’s</Mark>}
      </Group>
      <Text size="xs" c="dimmed">
        Made by <bdi>{key.creator}</bdi> · <Use of={key} />
      </Text>
      {key.lapseTime && (
        <Text size="xs" c="dimmed">
          It stops on {dateAndTime(key.lapseTime)} unless its maker signs in again.
        </Text>
      )}
      {key.limitation && (
        <Text size="xs" c={key.stopped ? 'var(--bad)' : 'var(--attention)'}>
          {key.limitation}
        </Text>
      )}
    </Box>
  );
}

export function NewToken({ made, onDone }: { made: CreateKeyResponse; onDone?: () => void }) {
  return (
    <Secret label="Token" secret={made.token} onDone={onDone}>
      This is the token of <bdi>{made.key?.name}</bdi>.
    </Secret>
  );
}
