import { Button, Group, Text } from '@mantine/core';
import { useProject } from '../../projects/project.context.js';
import type { useTypedPart } from './part.hook.js';

type Form = Pick<
  ReturnType<typeof useTypedPart>,
  'edited' | 'pending' | 'applied' | 'collided' | 'discard'
>;

/** The foot of a form. A `fresh` one can be saved as it was opened. */
export function SaveBar({ form, fresh }: { form: Form; fresh?: boolean }) {
  const { is } = useProject();
  if (!is('owner')) return null;
  return (
    <Group justify="end" gap="xs">
      <Text size="sm" c="dimmed" role="status">
        {form.applied && 'Saved.'}
      </Text>
      {form.edited && (
        <Button variant="subtle" color="gray" onClick={form.discard}>
          Discard changes
        </Button>
      )}
      <Button type="submit" disabled={!form.edited && !fresh} loading={form.pending}>
        {form.collided ? 'Replace theirs' : 'Save'}
      </Button>
    </Group>
  );
}
