import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Box, Button, Stack, Text } from '@mantine/core';
import { IconKey, IconPlayerPlay, IconPlus, IconUser, IconWorld } from '@tabler/icons-react';
import { useState } from 'react';
import { type CreateKeyResponse, type Key, KeyService } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { choose } from '../design/choice.dialog.js';
import design from '../design/design.module.css';
import { Empty, Unread } from '../design/empty.view.js';
import { Mark } from '../design/mark.view.js';
import { Ago } from '../design/time.view.js';
import { capitalised } from '../design/words.js';
import { Use } from '../login/use.view.js';
import { useProject } from '../projects/project.context.js';
import { Heading } from '../settings/heading.view.js';
import rows from '../settings/rows.module.css';
import { NewKeyDialog } from './new-key.dialog.js';
import { keys } from './people.clients.js';
import { Secret } from './secret.view.js';

export function KeysTab() {
  if (useProject().is('owner')) return <Keys />;
  return (
    <Empty icon={IconKey} title="Only an owner manages API keys">
      Ask one of those listed under Members for a key.
    </Empty>
  );
}

function Keys() {
  const { project } = useProject();
  // All that the caller manages, since an admin's keys for every project open this one too.
  const query = useInfiniteQuery(
    KeyService.method.listKeys,
    { pageSize: LARGEST_PAGE, pageToken: '' },
    paging,
  );
  useEveryPage(query);
  const listed = query.data?.pages
    .flatMap((page) => page.keys)
    .filter((key) => (key.project ?? project.key) === project.key);
  const [adding, setAdding] = useState(false);
  const [made, setMade] = useState<CreateKeyResponse>();
  const revoke = useCommand(async ({ id, name }: Key) => {
    const answer = await choose({
      title: `Revoke ${name}?`,
      message: 'Every program that uses this key is shut out at once.',
      answers: { revoke: 'Revoke' },
    });
    if (!answer) return;
    await keys.revokeKey({ key: id });
    if (id === made?.key?.id) setMade(undefined);
  }, 'The key was not revoked');
  const add = (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
      New key
    </Button>
  );
  return (
    <Stack maw={760}>
      <Heading title="API keys" action={add}>
        A key lets a program call Yardmaster. The command line takes one in{' '}
        <code className={design.code}>YARDMASTER_TOKEN</code>.
      </Heading>
      {made && (
        <Secret label="Token" secret={made.token} onDone={() => setMade(undefined)}>
          This is the token of <bdi>{made.key?.name}</bdi>.
        </Secret>
      )}
      {!listed && <Unread what="The keys" error={query.error} />}
      {listed?.length === 0 && (
        <Empty icon={IconKey} title="No keys yet">
          Make one for each script or service that files or reads cards.
        </Empty>
      )}
      <ul className={rows.rows} aria-label="Keys">
        {listed?.map((key) => (
          <li key={key.id} aria-label={key.name}>
            <Box flex="1 1 160px" py={2}>
              <Text inherit fw={500}>
                <bdi>{key.name}</bdi>
              </Text>
              <Text size="xs" c="dimmed">
                Made by <bdi>{key.creator}</bdi>, <Ago time={key.createTime} />
              </Text>
              <Text size="xs" c="dimmed">
                <Use of={key} />
              </Text>
            </Box>
            {!key.project && <Mark icon={IconWorld}>Every project</Mark>}
            {key.startsWork && <Mark icon={IconPlayerPlay}>Starts work</Mark>}
            <Mark icon={IconUser}>{capitalised(key.role)}</Mark>
            <Button variant="default" onClick={() => revoke.mutate(key)}>
              Revoke
            </Button>
          </li>
        ))}
      </ul>
      {adding && <NewKeyDialog onMade={setMade} onClose={() => setAdding(false)} />}
    </Stack>
  );
}
