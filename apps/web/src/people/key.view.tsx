import { Box, Text } from '@mantine/core';
import { IconBuilding, IconPlayerPlay, IconUser, IconWorld } from '@tabler/icons-react';
import type { CreateKeyResponse, Key } from '#browser-contracts/gateway/v1/people';
import { Mark } from '../design/mark.view.js';
import { capitalised, dateAndTime } from '../design/words.js';
import { Use } from '../login/use.view.js';
import { Secret } from './secret.view.js';

/** What a row says of a key. */
export function KeyFacts({ of: key }: { of: Key }) {
  return (
    <>
      <Box flex="1 1 160px" py={2} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text inherit fw={500}>
          <bdi>{key.name}</bdi>
        </Text>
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
      {key.installation && <Mark icon={IconBuilding}>The installation’s</Mark>}
      {!key.project && <Mark icon={IconWorld}>Every project</Mark>}
      {key.startsWork && <Mark icon={IconPlayerPlay}>Starts work</Mark>}
      <Mark icon={IconUser}>{capitalised(key.role)}</Mark>
    </>
  );
}

export function NewToken({ made, onDone }: { made: CreateKeyResponse; onDone: () => void }) {
  return (
    <Secret label="Token" secret={made.token} onDone={onDone}>
      This is the token of <bdi>{made.key?.name}</bdi>.
    </Secret>
  );
}
