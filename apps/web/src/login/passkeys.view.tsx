import { useQuery } from '@connectrpc/connect-query';
import { Button, Stack } from '@mantine/core';
import { IconFingerprint } from '@tabler/icons-react';
import { type Passkey, PasskeyService } from '#browser-contracts/gateway/v1/passkey';
import { logins } from '../api/clients.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { Heading, RowText } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { TimeAgo } from '../design/time.view.js';
import { LastUse } from './logins.view.js';
import { addPasskey, passkeys, usePasskeySupport } from './passkeys.js';

export function OwnPasskeys() {
  const { origin, here } = usePasskeySupport();
  const add = useCommand(addPasskey);
  // The other origin has its own storage, so a sign-in link carries the login there.
  const move = useCommand(async () => {
    const { hash } = new URL((await logins.createLoginLink({})).url);
    location.assign(`${origin}/sign-in?then=logins${hash}`);
  });
  const host = origin && new URL(origin).host;
  const command = here ? add : move;
  const action = origin && (
    <Button
      leftSection={<IconFingerprint size={14} />}
      loading={command.isPending}
      onClick={() => command.mutate()}
    >
      {here ? 'Add a passkey' : `Continue at ${host}`}
    </Button>
  );
  return (
    <Stack component="section" gap="sm" mt="lg">
      <Heading title="Passkeys" action={action}>
        A passkey signs you in again, in any browser, with your fingerprint, face or PIN.{' '}
        {origin && !here && `Browsers allow none at this address, but they do at ${host}.`}
        {origin === '' && 'They need a host name with https, which this installation lacks.'}
      </Heading>
      <RefusalNotice error={command.error} />
      <Passkeys />
    </Stack>
  );
}

/** Lists a person's passkeys or, with no person, the caller's own. */
export function Passkeys({ person }: { person?: string }) {
  const { data, error } = useQuery(
    PasskeyService.method.listPasskeys,
    { person },
    { refetchOnWindowFocus: true },
  );
  const remove = useCommand(async ({ id, name }: Passkey) => {
    const answer = await choose({
      title: `Remove ${name}?`,
      message: 'It signs nobody in from now on. Browsers that it has signed in stay so.',
      answers: { remove: 'Remove' },
    });
    if (answer) await passkeys.removePasskey({ passkey: id });
  }, 'The passkey was not removed');
  return (
    <>
      <RefusalNotice error={error} />
      <SteadyList
        aria-label="Passkeys"
        items={data?.passkeys}
        keyOf={byId}
        nameOf={({ name }) => name}
      >
        {(passkey) => (
          <>
            <RowText name={<bdi>{passkey.name}</bdi>}>
              Added <TimeAgo time={passkey.createTime} /> · <LastUse of={passkey} />
            </RowText>
            <Button variant="default" onClick={() => remove.mutate(passkey)}>
              Remove
            </Button>
          </>
        )}
      </SteadyList>
    </>
  );
}
