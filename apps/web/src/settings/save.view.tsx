import { Button, Group, Text } from '@mantine/core';
import { useProject } from '../projects/project.context.js';

interface Props {
  changed: boolean;
  save: { isPending: boolean; isSuccess: boolean };
  label?: string;
  saved?: string;
  invalid?: boolean;
}

/** Ends a form of an owner's settings, and stays in sight while there is something to save. */
export function SaveRow({ changed, save, label = 'Save', saved = 'Saved.', invalid }: Props) {
  const owner = useProject().is('owner');
  return (
    <Group
      justify="end"
      pos={changed ? 'sticky' : undefined}
      bottom={0}
      py={8}
      my={-8}
      bg="var(--page)"
      style={{ zIndex: 2 }}
    >
      <Text size="sm" c="dimmed" role="status">
        {!owner && 'Only an owner changes these settings.'}
        {save.isSuccess && !changed && saved}
      </Text>
      {owner && (
        <Button type="submit" size="sm" disabled={!changed || invalid} loading={save.isPending}>
          {label}
        </Button>
      )}
    </Group>
  );
}
