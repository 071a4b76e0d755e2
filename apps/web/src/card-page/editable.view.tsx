import { ActionIcon, Box, Button, Group, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { IconPencil, IconUsers } from '@tabler/icons-react';
import type { ChangeEvent, ReactNode } from 'react';
import { sendDraft, useCommand } from '../design/command.hook.js';
import { reasonOf } from '../api/refusal.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { capitalised } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { type CardChange, updateCard, useCard } from './card.hook.js';

interface Props {
  name: string;
  /** The field as text, as it is now. */
  text: string;
  changeOf: (text: string) => CardChange;
  oneLine?: boolean;
  children: ReactNode;
}

interface Edit {
  typed: string;
  /** The field when the edit began. */
  original: string;
}

export function Editable({ name, text, changeOf, oneLine, children }: Props) {
  const card = useCard();
  const { is } = useProject();
  const [edit, setEdit, close] = useDraft<Edit | null>(`${name}.${card.key}`, null);
  // The version is the one on the screen: a move, or an edit of another field, is no conflict,
  // and someone else's edit of this field is shown before it can be replaced.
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

  const overtaken = text !== edit.original && !save.isPending && !save.isSuccess;
  const explained = overtaken && reasonOf(save.error) === 'STALE_VERSION';
  const input = {
    'aria-label': capitalised(name),
    autoFocus: true,
    dir: 'auto',
    value: edit.typed,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdit({ ...edit, typed: event.target.value }),
  };
  return (
    <form {...submitting(() => sendDraft(save, edit.typed, close))}>
      <Stack gap="xs">
        {oneLine ? <TextInput {...input} /> : <Textarea {...input} autosize minRows={4} />}
        {overtaken && (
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
            {overtaken ? 'Replace theirs' : 'Save'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
