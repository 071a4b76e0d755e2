import { Button, Checkbox, Group, Modal, Stack, Textarea, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { JobKind, Secret } from '#browser-contracts/fleet/v1/secret';
import { useCommand } from '../api/command.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.context.js';
import { secrets } from './secret.client.js';

interface Props {
  /** Unset for a new one. */
  replacing?: Secret;
  /** The kinds of job to choose from. If there is only one, a new secret is for it. */
  kinds: JobKind[];
  onClose: () => void;
}

export function SecretDialog({ replacing, kinds, onClose }: Props) {
  const { project } = useProject();
  const [secret, change] = useSetState({
    name: replacing?.name ?? '',
    value: '',
    jobs: replacing?.jobs ?? (kinds.length === 1 ? kinds.map(({ name }) => name) : []),
  });
  const save = useCommand(async () => {
    await secrets.setSecret({ ...secret, project: project.key });
    onClose();
  });
  const complete = secret.name && secret.value && secret.jobs.length > 0;
  return (
    <Modal
      opened
      title={replacing ? `Replace ${replacing.name}` : 'New secret'}
      size={520}
      onClose={onClose}
    >
      <form {...submitting(save.mutate)}>
        <Stack>
          {!replacing && (
            <TextInput
              data-autofocus
              label="Name"
              description="The name of the environment variable, such as NPM_TOKEN."
              value={secret.name}
              onChange={(event) => change({ name: event.target.value.trim() })}
            />
          )}
          <Textarea
            label="Value"
            description="Once it is saved, it is never shown again."
            rows={4}
            autoComplete="off"
            // A browser may send what it spell-checks to its maker.
            spellCheck={false}
            value={secret.value}
            onChange={(event) => change({ value: event.target.value })}
          />
          {kinds.length > 1 && (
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
          <RefusalNotice error={save.error} />
          <Group justify="end">
            <Button type="submit" disabled={!complete} loading={save.isPending}>
              Save
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
