import { useQuery } from '@connectrpc/connect-query';
import {
  Button,
  Code,
  CopyButton,
  Group,
  Modal,
  MultiSelect,
  Select,
  Stack,
  Switch,
  TagsInput,
  Text,
} from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { EnrolmentToken } from '#browser-contracts/fleet/v1/fleet';
import { DoorService } from '#browser-contracts/gateway/v1/door';
import { useCommand } from '../design/command.hook.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { SubmitButton, submitProps } from '../design/form.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { dateAndTime } from '../design/words.js';
import { useProjects } from '../projects/project.hook.js';
import { fleet } from './fleet-client.js';

const LIFETIMES = [
  { label: 'An hour', value: '1' },
  { label: 'A day', value: '24' },
  { label: '30 days', value: '720' },
  { label: 'A year', value: '8760' },
];

export function NewRunnerDialog({ onClose }: { onClose: () => void }) {
  const { projects } = useProjects();
  const [{ hours, ...terms }, change] = useSetState({
    projects: [] as string[],
    tags: [] as string[],
    reusable: false,
    hours: '1',
  });
  const create = useCommand(() =>
    fleet.createEnrolmentToken({ ...terms, lifetimeSeconds: Number(hours) * 3600 }),
  );
  return (
    <Modal opened title="New runner" size={560} onClose={onClose} closeOnClickOutside={false}>
      {create.data ? (
        <Invitation token={create.data} onDone={onClose} />
      ) : (
        <form {...submitProps(create.mutate)}>
          <Stack>
            <MultiSelect
              label="Projects"
              description="It gets these projects' jobs and code. With none, every project's."
              data={projects?.map(({ key }) => key)}
              value={terms.projects}
              onChange={(projects) => change({ projects })}
            />
            <TagsInput
              label="Tags"
              description="It may offer only these. With none, any."
              splitChars={[',', ' ']}
              value={terms.tags}
              onChange={(tags) => change({ tags })}
            />
            <Switch
              label="Reusable"
              description="For autoscaled machines: any number enrol, and those long gone are forgotten."
              checked={terms.reusable}
              onChange={({ target: { checked } }) =>
                change({ reusable: checked, hours: checked ? '720' : '1' })
              }
            />
            <Select
              label="The token lasts"
              data={LIFETIMES}
              value={hours}
              onChange={(value) => change({ hours: value ?? hours })}
            />
            <RefusalNotice error={create.error} />
            <SubmitButton loading={create.isPending}>Make a token</SubmitButton>
          </Stack>
        </form>
      )}
    </Modal>
  );
}

const forShell = (word: string) =>
  /^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

function Invitation({ token, onDone }: { token: EnrolmentToken; onDone: () => void }) {
  const { data: ingress, error } = useQuery(DoorService.method.getGrpcAddress);
  if (!ingress) return <LoadingOrError what="The command" error={error} />;
  const command = [
    ...['yardmaster', 'runner', 'start', '--url', ingress.address],
    ...(ingress.insecure ? ['--insecure'] : []),
    ...token.tags.flatMap((tag) => ['--tag', tag]),
    ...['--token', token.token],
  ]
    .map(forShell)
    .join(' ');
  return (
    <Stack>
      <Text size="sm">
        Run this on the machine, before {dateAndTime(token.expireTime)}. The token is shown only
        now.
      </Text>
      <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {command}
      </Code>
      {ingress.local && (
        <Notice icon={IconAlertTriangle} tone="attention">
          <Sentence text="Only the server's own machine reaches this address, and a second runner there needs its own `YARDMASTER_HOME`. For other machines, set `YARDMASTER_GRPC_LISTEN`, `YARDMASTER_PUBLIC_URL` and a certificate." />
        </Notice>
      )}
      <Group justify="end" gap="xs">
        <Button variant="default" onClick={onDone}>
          Done
        </Button>
        <CopyButton value={command}>
          {({ copied, copy }) => (
            <Button onClick={copy}>{copied ? 'Copied' : 'Copy the command'}</Button>
          )}
        </CopyButton>
      </Group>
    </Stack>
  );
}
