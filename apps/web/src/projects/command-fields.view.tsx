import { Stack } from '@mantine/core';
import { CommandInput } from '../design/form.view.js';
import type { FieldDecorator } from '../forms/settings-form.hook.js';

export const COMMAND_LABELS = { setupCommand: 'Set-up command', checkCommand: 'Check command' };

export type Commands = Record<keyof typeof COMMAND_LABELS, string>;

interface Props {
  values: Commands;
  decorate?: FieldDecorator<keyof Commands>;
  onChange: (change: Partial<Commands>) => void;
}

export function CommandFields({ values, decorate, onChange }: Props) {
  const field = (name: keyof Commands, description: string) => (
    <CommandInput
      label={COMMAND_LABELS[name]}
      description={description}
      {...decorate?.(name)}
      value={values[name]}
      onChange={(event) => onChange({ [name]: event.target.value })}
    />
  );
  return (
    <Stack>
      {field('setupCommand', 'Prepares a fresh checkout.')}
      {field('checkCommand', 'Exits 0 if the work is good. It fails if any of its lines fails.')}
    </Stack>
  );
}
