import { Box, Button, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Key } from '#browser-contracts/gateway/v1/people';
import { useCaller } from '../api/caller.hook.js';
import { useCommand } from '../design/command.hook.js';
import { RefusalNotice } from '../design/notice.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { KeyFacts, NewToken, useKeys } from './key.view.js';
import { keys as keyService } from './people-clients.js';

interface Props {
  person: string;
  project?: string;
  /** What is about to happen to the keys, as in "stop too". */
  consequence: string;
}

/**
 * Lists a person's API keys in the dialog of a change that reduces their rights, and offers to take
 * each key over.
 */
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
