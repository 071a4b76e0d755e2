import { ActionIcon, Box, Button, Group, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { IconPencil, IconUsers } from '@tabler/icons-react';
import type { ChangeEvent, ReactNode } from 'react';
import { isStale } from '../api/refusal.js';
import { type CardChange, updateCard } from '../cards/card-commands.js';
import { useCommand } from '../design/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { submitProps } from '../design/form.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { capitalised } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { useCard } from './card.hook.js';

interface Props {
  name: string;
  /** The field's current value, as text. */
  text: string;
  changeOf: (text: string) => CardChange;
  oneLine?: boolean;
  children: ReactNode;
}

interface Edit {
  typed: string;
  /** The field's value when the edit began. */
  original: string;
}

export function Editable({ name, text, changeOf, oneLine, children }: Props) {
  const card = useCard();
  const { is } = useProject();
  const [edit, setEdit, close] = useDraft<Edit | null>(`${name}.${card.key}`, null);
  // Optimistic locking uses the version on the screen, not the one at which the edit began. So a
  // move or an edit of another field is no collision, and someone else's edit of this field is
  // shown before it can be replaced.
  const save = useCommand((typed: string) => updateCard(card.key, card.version, changeOf(typed)));

  if (!edit) {
    return (
      <Group gap="xs" align="start" wrap="nowrap">
        <Box flex={1} miw={0}>
          {children}
        </Box>
        {is('member') && (
          <ActionIcon
            aria-label={`Edit ${name}`}
            c="dimmed"
            onClick={() => {
              save.reset();
              setEdit({ typed: text, original: text });
            }}
          >
            <IconPencil size={15} />
          </ActionIcon>
        )}
      </Group>
    );
  }

  const collided = text !== edit.original && !save.isPending && !save.isSuccess;
  const explained = collided && isStale(save.error);
  // Unlike a callback of `mutate`, `close` runs even if the form has been left meanwhile.
  // A refusal is shown from `save.error`.
  const submit = () => save.mutateAsync(edit.typed).then(close, () => undefined);
  const input = {
    'aria-label': capitalised(name),
    autoFocus: true,
    dir: 'auto',
    value: edit.typed,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdit({ ...edit, typed: event.target.value }),
  };
  return (
    <form {...submitProps(submit)}>
      <Stack gap="xs">
        {oneLine ? <TextInput {...input} /> : <Textarea {...input} autosize minRows={4} />}
        {collided && (
          <Notice icon={IconUsers} tone="attention">
            Someone else changed the {name} while you were typing. Theirs reads:
            <Text size="sm" c="dimmed" mt={4} style={{ whiteSpace: 'pre-wrap' }}>
              {text}
            </Text>
          </Notice>
        )}
        {!explained && <RefusalNotice error={save.error} />}
        <Group gap={8} justify="end">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            {collided ? 'Replace theirs' : 'Save'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
