import { type Timestamp, timestampMs } from '@bufbuild/protobuf/wkt';
import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import { type ListedLogin, LoginService } from '#browser-contracts/gateway/v1/login';
import { logins } from '../api/clients.js';
import { useAllPages } from '../api/paging.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { RowText } from '../design/layout.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { TimeAgo } from '../design/time.view.js';
import { dateAndTime } from '../design/words.js';

/** Lists a person's logins or, with no person, the caller's own. */
export function Logins({ person }: { person?: string }) {
  const query = useAllPages(
    LoginService.method.listLogins,
    { person },
    { refetchOnWindowFocus: true },
  );
  const revoke = useCommand(async ({ id, device, createTime }: ListedLogin) => {
    const answer = await choose({
      title: `Revoke ${device}?`,
      message: `It signed in on ${dateAndTime(createTime)}, and is shut out at once.`,
      answers: { revoke: 'Revoke' },
    });
    if (answer) await logins.revokeLogin({ login: id });
  }, 'The login was not revoked');
  const listed = query.data?.pages.flatMap((page) => page.logins);
  if (!listed) return <LoadingOrError what="The logins" error={query.error} />;
  if (listed.length === 0) return <Text c="dimmed">Not signed in anywhere.</Text>;
  return (
    <SteadyList aria-label="Logins" items={listed} keyOf={byId} nameOf={({ device }) => device}>
      {(login) => (
        <>
          <RowText name={<bdi>{login.device}</bdi>}>
            Signed in <TimeAgo time={login.createTime} /> · <LastUse of={login} />
          </RowText>
          {login.current ? (
            <Text inherit c="dimmed">
              This browser
            </Text>
          ) : (
            <Button variant="default" onClick={() => revoke.mutate(login)}>
              Revoke
            </Button>
          )}
        </>
      )}
    </SteadyList>
  );
}

/** Says when a login, a passkey or an API key was last used, and when it expires. */
export function LastUse({ of }: { of: { lastUseTime?: Timestamp; expireTime?: Timestamp } }) {
  const { lastUseTime, expireTime } = of;
  const [now] = useState(Date.now);
  const ends = expireTime && timestampMs(expireTime) < now ? 'Expired' : 'Expires';
  return (
    <>
      {lastUseTime ? 'Last used ' : 'Never used'}
      <TimeAgo time={lastUseTime} />
      {expireTime && ` · ${ends} ${dateAndTime(expireTime)}`}
    </>
  );
}
