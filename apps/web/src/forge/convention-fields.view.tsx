import { Autocomplete, SimpleGrid, TextInput } from '@mantine/core';
import type { Dressing } from '../forms/settings-form.hook.js';

interface Conventions {
  baseBranch: string;
  commitAuthor: string;
}

interface Props {
  values: Conventions;
  /** What each field means while it is empty, where that is known. */
  defaults?: Partial<Conventions>;
  branches?: string[];
  dress?: Dressing<keyof Conventions>;
  onChange: (change: Partial<Conventions>) => void;
}

export function ConventionFields({ values, defaults, branches, dress, onChange }: Props) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <Autocomplete
        label="Base branch"
        {...dress?.('baseBranch')}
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
        {...dress?.('commitAuthor')}
        description="On every commit by Yardmaster or an agent."
        placeholder={defaults?.commitAuthor || 'Name <email>'}
        spellCheck={false}
        value={values.commitAuthor}
        onChange={(event) => onChange({ commitAuthor: event.target.value })}
      />
    </SimpleGrid>
  );
}
