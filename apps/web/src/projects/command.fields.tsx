import { SimpleGrid, TextInput } from '@mantine/core';

export interface Commands {
  setupCommand: string;
  checkCommand: string;
}

interface Props {
  values: Commands;
  onChange: (change: Partial<Commands>) => void;
}

const shell = { spellCheck: false, styles: { input: { fontFamily: 'var(--mono)' } } };

export function CommandFields({ values, onChange }: Props) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <TextInput
        {...shell}
        label="Set-up command"
        description="Prepares a fresh checkout."
        value={values.setupCommand}
        onChange={(event) => onChange({ setupCommand: event.target.value })}
      />
      <TextInput
        {...shell}
        label="Check command"
        description="Exits 0 if the work is good."
        value={values.checkCommand}
        onChange={(event) => onChange({ checkCommand: event.target.value })}
      />
    </SimpleGrid>
  );
}
