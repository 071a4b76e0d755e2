import { Button, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { CreateKeyResponse, Key } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useCaller } from '../login/caller.context.js';
import { Rows } from '../shell/rows.view.js';
import { KeyFacts, NewToken } from './key.view.js';
import { useKeys } from './keys.hook.js';
import { keys as keyService } from './people.clients.js';

interface Props {
  person: string;
  project?: string;
  /** What is about to happen to the keys, as in "stop too". */
  fate: string;
}

/** In the dialog of a change that costs a person rights: their keys, and a way to keep each going. */
export function KeysOf({ person, project, fate }: Props) {
  const caller = useCaller();
  const { keys, error } = useKeys({ project, creator: person });
  const [made, setMade] = useState<CreateKeyResponse[]>([]);
  const takeOver = useCommand(async ({ id, creatorId }: Key) => {
    const answer = await keyService.takeOverKey({ key: id, creatorId });
    setMade((all) => [...all, answer]);
  });
  const self = caller.id === person;
  return (
    <Stack gap="sm" mt="md">
      {!!keys?.length && (
        <Text size="sm">
          {keys.some(({ installation }) => !installation) &&
            `The keys that ${self ? 'you' : 'they'} made ${fate}. `}
          {keys.some(({ installation }) => installation) &&
            'A key of the installation goes on working for whoever has seen its token. '}
          {!self && 'Taking a key over makes it yours at once, with a new token for its programs.'}
        </Text>
      )}
      <Rows label="Their keys" items={keys ?? []} nameOf={({ name }) => name}>
        {(key) => (
          <>
            <KeyFacts of={key} />
            {!project && key.project}
            {!self && (caller.admin || !key.installation) && (
              <Button variant="default" onClick={() => takeOver.mutate(key)}>
                Take over
              </Button>
            )}
          </>
        )}
      </Rows>
      {made.map((one) => (
        <NewToken
          key={one.token}
          made={one}
          onDone={() => setMade(made.filter((other) => other !== one))}
        />
      ))}
      <RefusalNotice error={error ?? takeOver.error} />
    </Stack>
  );
}
