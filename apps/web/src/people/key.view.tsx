import { Box, Group, Text } from '@mantine/core';
import { IconBuilding, IconPlayerPlay, IconUser } from '@tabler/icons-react';
import { type CreateKeyResponse, type Key, KeyService } from '#browser-contracts/gateway/v1/people';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { Mark } from '../design/mark.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { capitalised, dateAndTime } from '../design/words.js';
import { LastUse } from '../login/logins.view.js';

/** Returns the API keys that the caller manages, or those of one project or creator. */
export function useKeys(which: { project?: string; creator?: string } = {}) {
  const query = useAllPages(
    KeyService.method.listKeys,
    which,
    // The list is not cached, because a dialog keeps every key that it has once listed.
    { refetchInterval: FALLBACK_POLL_MS, gcTime: 0 },
  );
  return { keys: query.data?.pages.flatMap((page) => page.keys), error: query.error };
}

/** Describes an API key in a list's row. */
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
        Made by <bdi>{key.creator}</bdi> · <LastUse of={key} />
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
    <OneTimeSecret label="Token" secret={made.token} onDone={onDone}>
      This is the token of <bdi>{made.key?.name}</bdi>.
    </OneTimeSecret>
  );
}
