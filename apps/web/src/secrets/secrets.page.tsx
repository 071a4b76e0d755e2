import { useQuery } from '@connectrpc/connect-query';
import { Button, Stack, Text } from '@mantine/core';
import { IconLock, IconPlus } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { type Secret, SecretService } from '#browser-contracts/fleet/v1/secret';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Heading, RowText } from '../design/layout.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { TimeAgo } from '../design/time.view.js';
import { useProject } from '../projects/project.hook.js';
import { SecretDialog, secrets } from './secret.dialog.js';

export function SecretsPage() {
  if (useProject().is('owner')) {
    return (
      <Secrets
        title="Secrets"
        advice="Add one for each token that the set-up command, the checks or the agents need."
      >
        Jobs get these as environment variables. Their values are masked in transcripts.
      </Secrets>
    );
  }
  return (
    <EmptyState icon={IconLock} title="Only an owner manages secrets">
      Ask one of those listed under Members.
    </EmptyState>
  );
}

interface Props {
  title: string;
  /** Set in one kind of job's settings, where the list shows and adds only that job's secrets. */
  job?: string;
  /** The advice is shown while there are no secrets. */
  advice: string;
  children: ReactNode;
}

const nameOf = ({ name }: Secret) => name;

export function Secrets({ title, job, advice, children }: Props) {
  const project = useProject().project.key;
  const { data, error } = useQuery(
    SecretService.method.listSecrets,
    { project },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  const [dialog, setDialog] = useState<{ replacing?: Secret }>();
  const titlesOf = ({ jobs }: Secret) =>
    data?.jobKinds.flatMap(({ name, title }) => (jobs.includes(name) ? title : [])).join(' · ');
  const remove = useCommand(async (secret: Secret) => {
    const { name } = secret;
    const answer = await choose({
      title: `Remove ${name}?`,
      message: `It is given to: ${titlesOf(secret)}. Its value cannot be brought back. Jobs that have started keep it.`,
      answers: { remove: 'Remove' },
    });
    if (answer) await secrets.removeSecret({ project, name });
  }, 'The secret was not removed');
  const listed = data?.secrets.filter(({ jobs }) => !job || jobs.includes(job));
  const add = (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setDialog({})}>
      New secret
    </Button>
  );
  return (
    <Stack maw={760}>
      <Heading title={title} minor={!!job} action={add}>
        {children}
      </Heading>
      {!data && <LoadingOrError what="The secrets" error={error} />}
      <SteadyList aria-label={title} items={listed} keyOf={nameOf} nameOf={nameOf}>
        {(secret) => (
          <>
            <RowText name={secret.name} truncate miw={0}>
              Set by <bdi>{secret.setter}</bdi>, <TimeAgo time={secret.setTime} />
            </RowText>
            <Text inherit c="dimmed">
              {titlesOf(secret)}
            </Text>
            <Button variant="default" onClick={() => setDialog({ replacing: secret })}>
              Replace
            </Button>
            <Button variant="default" onClick={() => remove.mutate(secret)}>
              Remove
            </Button>
          </>
        )}
      </SteadyList>
      {listed?.length === 0 && (
        <EmptyState icon={IconLock} title="No secrets yet">
          {advice}
        </EmptyState>
      )}
      {dialog && data && (
        <SecretDialog
          {...dialog}
          stored={data.secrets}
          kinds={data.jobKinds}
          job={job}
          onClose={() => setDialog(undefined)}
        />
      )}
    </Stack>
  );
}
