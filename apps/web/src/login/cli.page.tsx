import { useQuery } from '@connectrpc/connect-query';
import { Button, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconTerminal2 } from '@tabler/icons-react';
import { useState } from 'react';
import { DeviceLoginService } from '#browser-contracts/gateway/v1/device_login';
import { DoorService } from '#browser-contracts/gateway/v1/door';
import { useCaller } from '../api/caller.hook.js';
import { clientOf } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { EmptyState } from '../design/empty-state.view.js';
import { submitProps } from '../design/form.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { ShellCommand } from '../design/sentence.view.js';
import { dateAndTime } from '../design/words.js';

const devices = clientOf(DeviceLoginService);

export function CliPage() {
  const { name } = useCaller();
  const { data: ingress } = useQuery(DoorService.method.getGrpcAddress);
  const [code, setCode] = useState('');
  const confirm = useCommand(() => devices.confirmDeviceLogin({ code }));
  useDocumentTitle('Sign in a terminal · Yardmaster');
  if (confirm.data) {
    return (
      <EmptyState icon={IconTerminal2} title="The terminal is signed in">
        <bdi>{confirm.data.device}</bdi> acts as you until {dateAndTime(confirm.data.expireTime)}.
      </EmptyState>
    );
  }
  return (
    <form {...submitProps(confirm.mutate)}>
      <Stack maw={520} mx="auto" p="xl">
        <Title order={1}>Sign in a terminal</Title>
        <Text c="dimmed">Run this there, and type the code that it shows.</Text>
        {ingress && (
          <ShellCommand
            command={`yardmaster login --url ${ingress.address}${ingress.insecure ? ' --insecure' : ''}`}
          />
        )}
        <TextInput
          label="Code"
          description="Never type a code that someone has sent you: their terminal would act as you."
          placeholder="XXXX-XXXX"
          autoComplete="off"
          autoFocus
          styles={{ input: { fontFamily: 'var(--mono)', textTransform: 'uppercase' } }}
          value={code}
          onChange={(event) => setCode(event.target.value)}
        />
        <RefusalNotice error={confirm.error} />
        <Button type="submit" size="sm" disabled={!code.trim()} loading={confirm.isPending}>
          Sign it in as {name}
        </Button>
      </Stack>
    </form>
  );
}
