import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { IconBuilding, IconPlayerPlay, IconUser } from '@tabler/icons-react';
import { useState } from 'react';
import { type CreateKeyResponse, type Key, KeyService } from '#browser-contracts/gateway/v1/people';
import { useCaller } from '../api/caller.hook.js';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useCommand } from '../design/command.hook.js';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { capitalised, dateAndTime } from '../design/words.js';
import { LastUse } from '../login/logins.view.js';
import { keys as keyService } from './people-clients.js';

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

interface Props {
  person: string;
  project?: string;
  /** What is about to happen to the keys, as in "stop too". */
  consequence: string;
}

/** Before a person loses rights, this lists their API keys and offers to take each over. */
export function KeysOf({ person, project, consequence }: Props) {
  const { keys: present = [], error } = useKeys({ project, creator: person });
  // A key that is taken over keeps its row, which shows the new token, so that no other row slides
  // into its place.
  const [keys, setKeys] = useState<Key[]>([]);
  const added = present.filter(({ id }) => !keys.some((key) => key.id === id));
  if (added.length > 0) setKeys([...keys, ...added]);
  const self = useCaller().id === person;
  return (
    <Stack gap="sm" mt="md">
      {keys.length > 0 && (
        <Text size="sm">
          {keys.some(({ installation }) => !installation) &&
            `The keys that ${self ? 'you' : 'they'} made ${consequence}. `}
          {keys.some(({ installation }) => installation) &&
            'A key of the installation goes on working for whoever has seen its token. '}
          {!self &&
            'Taking a key over makes it yours at once, with a new token; copy that before you go on.'}
        </Text>
      )}
      <SteadyList aria-label="Their keys" items={keys} keyOf={byId} nameOf={({ name }) => name}>
        {(key) => <KeyRow of={key} offered={!self} />}
      </SteadyList>
      <RefusalNotice error={error} />
    </Stack>
  );
}

function KeyRow({ of: key, offered }: { of: Key; offered: boolean }) {
  const { admin } = useCaller();
  const takeOver = useCommand(() =>
    keyService.takeOverKey({ key: key.id, creatorId: key.creatorId }),
  );
  const made = takeOver.data;
  return (
    <>
      <KeyFacts of={made?.key ?? key} />
      {offered && !made && (admin || !key.installation) && (
        <Button variant="default" loading={takeOver.isPending} onClick={() => takeOver.mutate()}>
          Take over
        </Button>
      )}
      {made && (
        <Box w="100%">
          <NewToken made={made} />
        </Box>
      )}
      <RefusalNotice error={takeOver.error} />
    </>
  );
}
