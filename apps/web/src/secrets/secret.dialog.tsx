import { Button, Checkbox, Group, Textarea, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useState } from 'react';
import { type JobKind, type Secret, SecretService } from '#browser-contracts/fleet/v1/secret';
import { clientOf } from '../api/clients.js';
import { isStale, reasonOf } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import { FormDialog } from '../design/form.dialog.js';
import { Notice } from '../design/notice.view.js';
import { TimeAgo } from '../design/time.view.js';
import { useProject } from '../projects/project.hook.js';

export const secrets = clientOf(SecretService);

interface Props {
  /** The secret to replace. It is unset for a new secret. */
  replacing?: Secret;
  /** All the project's secrets, as last read. */
  stored: Secret[];
  kinds: JobKind[];
  /** In the settings of one kind of job, this is that kind, and a new secret is only for it. */
  job?: string;
  onClose: () => void;
}

export function SecretDialog({ stored, kinds, job, onClose, ...props }: Props) {
  const { project } = useProject();
  const [replacing, setReplacing] = useState(props.replacing);
  const [secret, change] = useSetState({
    name: replacing?.name ?? '',
    value: '',
    jobs: replacing?.jobs ?? (job ? [job] : []),
  });
  const save = useCommand(async () => {
    const seen = { onlyNew: !replacing, replaces: replacing?.setTime };
    await secrets.setSecret({ ...secret, ...seen, project: project.key });
    onClose();
  });

  const present = stored.find(({ name }) => name === secret.name);
  /** True if the stored secret of this name is not the one that the person meant to replace. */
  const unseen = !save.isPending && timeOf(present) !== timeOf(replacing);
  function replaceStored() {
    setReplacing(present);
    // If the person did not know that this secret existed, every kind of job that gets it now goes
    // on getting it.
    if (present)
      change({ jobs: [...new Set([...present.jobs, ...(replacing ? [] : secret.jobs)])] });
    save.reset();
  }
  const collided = isStale(save.error) || reasonOf(save.error) === 'SECRET_EXISTS';
  const complete = secret.name && secret.value && secret.jobs.length > 0;
  return (
    <FormDialog
      title={replacing ? `Replace ${replacing.name}` : 'New secret'}
      size={520}
      closeOnClickOutside={false}
      command={save}
      button={replacing ? 'Replace' : 'Save'}
      ready={!!complete && !unseen}
      refusal={collided ? false : undefined}
      onClose={onClose}
    >
      {!replacing && (
        <TextInput
          data-autofocus
          label="Name"
          description="The name of the environment variable, such as NPM_TOKEN."
          autoComplete="off"
          spellCheck={false}
          value={secret.name}
          onChange={(event) => change({ name: event.target.value.trim() })}
        />
      )}
      <Textarea
        data-autofocus={replacing ? true : undefined}
        label="Value"
        description="Once it is saved, it is never shown again."
        rows={4}
        autoComplete="off"
        // A browser may send the text that it spell-checks to its vendor.
        spellCheck={false}
        value={secret.value}
        onChange={(event) => change({ value: event.target.value })}
      />
      {(!job || replacing) && (
        <Checkbox.Group
          label="Given to"
          description="Agents write the code that these jobs run, so choose as few as will do."
          value={secret.jobs}
          onChange={(jobs) => change({ jobs })}
        >
          <Group mt="xs">
            {kinds.map(({ name, title }) => (
              <Checkbox key={name} value={name} label={title} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      {unseen && <Collision present={present} onGoOn={replaceStored} />}
    </FormDialog>
  );
}

const timeOf = (secret?: Secret) => `${secret?.setTime?.seconds} ${secret?.setTime?.nanos}`;

function Collision({ present, onGoOn }: { present?: Secret; onGoOn: () => void }) {
  const goOn = (
    <Button variant="default" onClick={onGoOn}>
      {present ? 'Replace that one' : 'Add it again'}
    </Button>
  );
  return (
    <Notice icon={IconAlertTriangle} tone="attention" remedy={goOn}>
      {present ? (
        <>
          {present.name} has a value that <bdi>{present.setter}</bdi> set{' '}
          <TimeAgo time={present.setTime} />. Once replaced, it cannot be brought back.
        </>
      ) : (
        'Somebody has removed this secret meanwhile.'
      )}
    </Notice>
  );
}
