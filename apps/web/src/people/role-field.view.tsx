import { Select, Text } from '@mantine/core';
import { capitalised } from '../design/words.js';

export const ROLE_WORDS: Record<string, string> = {
  viewer: 'Reads the board, cards, transcripts and diffs.',
  member: 'Writes, moves, runs and stops cards.',
  approver: 'Works as a member does, and approves and merges.',
  owner: 'Does everything, and manages the settings, members and keys.',
};

export const withArticle = (role: string) => `${/^[ao]/.test(role) ? 'an' : 'a'} ${role}`;

type Props = Pick<Select.Props, 'label' | 'aria-label' | 'size' | 'w'> & {
  value: string;
  onChange: (role: string) => void;
};

export function RoleField({ onChange, ...props }: Props) {
  return (
    <Select
      {...props}
      data={Object.keys(ROLE_WORDS).map((value) => ({ value, label: capitalised(value) }))}
      allowDeselect={false}
      comboboxProps={{ width: 320, position: 'bottom-end' }}
      maxDropdownHeight={320}
      renderOption={({ option, checked }) => (
        <div>
          <Text size="sm" fw={checked ? 600 : 400}>
            {option.label}
          </Text>
          <Text size="xs" c="dimmed">
            {ROLE_WORDS[option.value]}
          </Text>
        </div>
      )}
      onChange={(role) => role && role !== props.value && onChange(role)}
    />
  );
}
