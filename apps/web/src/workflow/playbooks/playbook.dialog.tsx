import { Modal, Stack } from '@mantine/core';
import { createContext, type ReactNode, use, useState } from 'react';
import type { Playbook } from '#workflow';
import { submitProps } from '../../design/form.view.js';
import { SaveBar } from '../../forms/save-bar.view.js';
import { Problems } from '../changes/problems.view.js';
import { problemsByField } from '../changes/refused.js';
import { FIELDS_WITH_ERRORS, PlaybookFields, usePlaybookForm } from './playbook-form.view.js';

interface Opened {
  /** If the name is unset, the dialog makes a new playbook that starts as a copy of `playbook`. */
  name?: string;
  playbook: Playbook;
}

function PlaybookDialog({ name, playbook, onClose }: Opened & { onClose: () => void }) {
  const form = usePlaybookForm(name, playbook);
  const problems = problemsByField(form.error, 'playbooks', FIELDS_WITH_ERRORS);
  const save = async () => (await form.save()) && onClose();
  return (
    <Modal
      opened
      title={name ? `Playbook of ${playbook.agent}` : 'New playbook'}
      size={820}
      yOffset="4vh"
      closeOnEscape={!form.pending}
      onClose={onClose}
    >
      <form {...submitProps(save)}>
        <Stack>
          <PlaybookFields form={form} problemAt={problems.at} />
          <SaveBar form={form} fresh={!name} refusal={<Problems problems={problems.elsewhere} />} />
        </Stack>
      </form>
    </Modal>
  );
}

const OpenPlaybook = createContext<(opened: Opened) => void>(() => undefined);

export const useOpenPlaybook = () => use(OpenPlaybook);

/** The dialog lives above the rows, so that it stays open if someone else removes its row. */
export function PlaybookEditor({ children }: { children: ReactNode }) {
  const [opened, setOpened] = useState<Opened>();
  return (
    <OpenPlaybook value={setOpened}>
      {children}
      {opened && <PlaybookDialog {...opened} onClose={() => setOpened(undefined)} />}
    </OpenPlaybook>
  );
}
