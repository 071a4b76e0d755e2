import { Stack } from '@mantine/core';
import type { Project } from '#browser-contracts/board/v1/project';
import { CommandInput } from '../design/form.view.js';
import type { FieldDecorator } from '../forms/settings-form.hook.js';

export const COMMAND_LABELS = {
  installCommand: 'Install command',
  setupCommand: 'Set-up command',
  checkCommand: 'Check command',
};

export const COMMAND_DESCRIPTIONS = {
  installCommand:
    'Installs dependencies. It sees only manifests and lock files, and runners keep its result.',
  setupCommand: 'Prepares the checkout before every job, after the install.',
  checkCommand: 'Exits 0 if the work is good. It fails if any of its lines fails.',
};

export type Commands = Record<keyof typeof COMMAND_LABELS, string>;

/** A project's settings with the install command beside the other two, as a form has them. */
export const withInstallCommand = (project: Project) => ({
  ...project,
  installCommand: project.environment?.installCommand ?? '',
});

/** Moves a form's install command to where a project keeps it. */
export function withEnvironment<Values extends Partial<Commands>>({
  installCommand,
  ...rest
}: Values) {
  return installCommand === undefined ? rest : { ...rest, environment: { installCommand } };
}

interface Props {
  values: Commands;
  decorate?: FieldDecorator<keyof Commands>;
  onChange: (change: Partial<Commands>) => void;
}

export function CommandFields({ values, decorate, onChange }: Props) {
  const field = (name: keyof Commands) => (
    <CommandInput
      label={COMMAND_LABELS[name]}
      description={COMMAND_DESCRIPTIONS[name]}
      {...decorate?.(name)}
      value={values[name]}
      onChange={(event) => onChange({ [name]: event.target.value })}
    />
  );
  return (
    <Stack>
      {field('installCommand')}
      {field('setupCommand')}
      {field('checkCommand')}
    </Stack>
  );
}
