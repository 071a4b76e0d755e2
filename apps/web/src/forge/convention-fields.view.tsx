import { Autocomplete, SimpleGrid, TextInput } from '@mantine/core';
import type { FieldDecorator } from '../forms/settings-form.hook.js';

interface Conventions {
  baseBranch: string;
  commitAuthor: string;
}

interface Props {
  values: Conventions;
  /** The value that each field has while it is empty, if that is known. */
  defaults?: Partial<Conventions>;
  branches?: string[];
  decorate?: FieldDecorator<keyof Conventions>;
  onChange: (change: Partial<Conventions>) => void;
}

export function ConventionFields({ values, defaults, branches, decorate, onChange }: Props) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <Autocomplete
        label="Base branch"
        {...decorate?.('baseBranch')}
        description="Cards start from it, and merge into it."
        placeholder={defaults?.baseBranch ?? "The repository's default"}
        spellCheck={false}
        data={branches}
        limit={20}
        value={values.baseBranch}
        onChange={(baseBranch) => onChange({ baseBranch })}
      />
      <TextInput
        label="Commit author"
        {...decorate?.('commitAuthor')}
        description="On every commit by Yardmaster or an agent."
        placeholder={defaults?.commitAuthor || 'Name <email>'}
        spellCheck={false}
        value={values.commitAuthor}
        onChange={(event) => onChange({ commitAuthor: event.target.value })}
      />
    </SimpleGrid>
  );
}
