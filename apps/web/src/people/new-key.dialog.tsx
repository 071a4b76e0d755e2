import { Button, Group, Modal, Stack, Switch, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { CreateKeyResponse } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { keys } from './people.clients.js';
import { RoleField } from './role.field.js';

interface Props {
  onMade: (made: CreateKeyResponse) => void;
  onClose: () => void;
}

export function NewKeyDialog({ onMade, onClose }: Props) {
  const { project } = useProject();
  const { admin } = useCaller();
  const [{ everywhere, ...key }, change] = useSetState({
    name: '',
    role: 'member',
    startsWork: false,
    everywhere: false,
  });
  const create = useCommand(async () => {
    onMade(await keys.createKey({ ...key, project: everywhere ? undefined : project.key }));
    onClose();
  });
  return (
    <Modal opened title="New key" size={480} onClose={onClose}>
      <form {...submitting(create.mutate)}>
        <Stack>
          <TextInput
            data-autofocus
            label="Name"
            description="Cards' histories show what the key does under this name."
            value={key.name}
            onChange={(event) => change({ name: event.target.value })}
          />
          <RoleField label="Role" value={key.role} onChange={(role) => change({ role })} />
          <Switch
            label="May start work"
            description="It may name a new card's column and press Run, which spends money."
            checked={key.startsWork}
            onChange={(event) => change({ startsWork: event.target.checked })}
          />
          {admin && (
            <Switch
              label="Every project"
              description="It has its role in all projects, later ones too."
              checked={everywhere}
              onChange={(event) => change({ everywhere: event.target.checked })}
            />
          )}
          <RefusalNotice error={create.error} />
          <Group justify="end">
            <Button type="submit" disabled={!key.name.trim()} loading={create.isPending}>
              Create
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
