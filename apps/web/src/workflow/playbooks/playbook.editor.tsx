import { createContext, type ReactNode, use, useState } from 'react';
import { type Opened, PlaybookDialog } from './playbook.dialog.js';

const OpenPlaybook = createContext<(opened: Opened) => void>(() => undefined);

export const useOpenPlaybook = () => use(OpenPlaybook);

/** Holds the dialog above the rows, so that it stays if someone else removes the row that opened it. */
export function PlaybookEditor({ children }: { children: ReactNode }) {
  const [opened, setOpened] = useState<Opened>();
  return (
    <OpenPlaybook value={setOpened}>
      {children}
      {opened && <PlaybookDialog {...opened} onClose={() => setOpened(undefined)} />}
    </OpenPlaybook>
  );
}
