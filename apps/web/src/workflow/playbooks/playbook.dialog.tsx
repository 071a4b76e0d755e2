import { Modal, Stack } from '@mantine/core';
import type { Playbook } from '#workflow';
import { submitting } from '../../design/form.events.js';
import { useTypedPart } from '../changes/part.hook.js';
import { Problems } from '../changes/problems.view.js';
import { problemsByField } from '../changes/refused.js';
import { SaveBar } from '../changes/save.bar.js';
import { FALLIBLE_FIELDS, PlaybookFields } from './playbook.fields.js';
import { newPlaybookPart, playbookPart } from './playbook.parts.js';

export interface Opened {
  /** Unset, a new playbook begins as the one given. */
  name?: string;
  playbook: Playbook;
}

export function PlaybookDialog({ name, playbook, onClose }: Opened & { onClose: () => void }) {
  const form = useTypedPart(
    `playbook.${name ?? `${playbook.agent}.${playbook.from}.new`}`,
    name ? playbookPart(name) : newPlaybookPart,
  );
  const values = form.value ?? playbook;
  const problems = problemsByField(form.error, 'playbooks', FALLIBLE_FIELDS);
  const save = async () => (await form.save(values)) === 'applied' && onClose();
  return (
    <Modal
      opened
      title={name ? `Playbook of ${playbook.agent}` : 'New playbook'}
      size={820}
      yOffset="4vh"
      closeOnEscape={!form.pending}
      onClose={onClose}
    >
      <form {...submitting(() => void save())}>
        <Stack>
          <PlaybookFields
            values={values}
            problemAt={problems.at}
            onChange={(change) => form.type({ ...values, ...change })}
          />
          <Problems problems={problems.elsewhere} />
          <SaveBar form={form} fresh={!name} />
        </Stack>
      </form>
    </Modal>
  );
}
