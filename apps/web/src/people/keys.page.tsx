import { Button, Group, Stack } from '@mantine/core';
import { IconKey, IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import type { CreateKeyResponse, Key } from '#browser-contracts/gateway/v1/people';
import { useCaller } from '../api/caller.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import { KeyFacts, NewToken, useKeys } from './keys.view.js';
import { NewKeyDialog } from './new-key.dialog.js';
import { keys } from './people-clients.js';

export function KeysPage() {
  if (useProject().is('owner')) return <Keys />;
  return (
    <EmptyState icon={IconKey} title="Only an owner manages API keys">
      Ask one of those listed under Members for a key.
    </EmptyState>
  );
}

function Keys() {
  const { project } = useProject();
  const caller = useCaller();
  // All the caller's keys are fetched, because an admin's key for every project gives access to
  // this one too.
  const { keys: managed, error } = useKeys();
  const listed = managed?.filter((key) => (key.project ?? project.key) === project.key);
  const [adding, setAdding] = useState(false);
  const [made, setMade] = useState<CreateKeyResponse>();
  const revoke = useCommand(async ({ id, name, project: only }: Key) => {
    const answer = await choose({
      title: `Revoke ${name}?`,
      message: `Every program that uses this key is shut out at once${only ? '' : ', in all projects'}.`,
      answers: { revoke: 'Revoke' },
    });
    if (!answer) return;
    await keys.revokeKey({ key: id });
    if (id === made?.key?.id) setMade(undefined);
  }, 'The key was not revoked');
  const labelFor = (key: Key) =>
    key.installation || key.creatorId === caller.id ? 'New token' : 'Take over';
  const takeOver = useCommand(async (key: Key) => {
    const offered = caller.admin && !key.installation;
    const answer = await choose({
      title: `Give ${key.name} a new token?`,
      message:
        'The old token ends at once, so every program that uses this key needs the new one.' +
        (key.installation ? '' : ' The key is then yours, and never has more rights than you.'),
      answers: { ...(offered && { installation: 'Hand to the installation' }), own: labelFor(key) },
    });
    if (!answer) return;
    const installation = answer === 'installation';
    setMade(await keys.takeOverKey({ key: key.id, creatorId: key.creatorId, installation }));
  }, 'The key has no new token');
  const add = (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
      New key
    </Button>
  );
  return (
    <Stack maw={760}>
      <Heading title="API keys" action={add}>
        A key lets a program call Yardmaster, and never has more rights than its maker. The command
        line takes one in <code className={design.code}>YARDMASTER_TOKEN</code>.
      </Heading>
      {made && <NewToken made={made} onDone={() => setMade(undefined)} />}
      {!listed && <LoadingOrError what="The keys" error={error} />}
      {listed?.length === 0 && (
        <EmptyState icon={IconKey} title="No keys yet">
          Make one for each script or service that files or reads cards.
        </EmptyState>
      )}
      <SteadyList aria-label="Keys" items={listed} keyOf={byId} nameOf={({ name }) => name}>
        {(key) => (
          <>
            <KeyFacts of={key} />
            <Group gap="xs">
              {(caller.admin || !key.installation) && (
                <Button variant="default" onClick={() => takeOver.mutate(key)}>
                  {labelFor(key)}
                </Button>
              )}
              <Button variant="default" onClick={() => revoke.mutate(key)}>
                Revoke
              </Button>
            </Group>
          </>
        )}
      </SteadyList>
      {adding && <NewKeyDialog onMade={setMade} onClose={() => setAdding(false)} />}
    </Stack>
  );
}
