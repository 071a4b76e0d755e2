import { useDeferredValue, useMemo, useState } from 'react';
import type { GetWorkflowResponse } from '#browser-contracts/board/v1/workflow';
import { findColumn, openWorkflowFile, WORKFLOW_FILE_LIMIT } from '#workflow';
import { refresh } from '../../api/query-client.js';
import { isStale } from '../../api/refusal.js';
import { useCommand } from '../../design/command.hook.js';
import { useTabDraft } from '../../design/draft.hook.js';
import { useProject } from '../../projects/project.hook.js';
import { applyProposal, dryRun } from '../changes/proposal.js';
import { Refused } from '../changes/refused.js';

/** The board knows from this line if a file is older than the workflow (optimistic locking). */
const BASED_ON = /^based_?on:.*$/im;

/** Holds the editor's text, and the commands that check and apply it. */
export function useWorkflowFile(saved: GetWorkflowResponse) {
  const { project, workflow } = useProject();
  const [draft, setDraft] = useTabDraft<{ text: string; version: number }>(
    `${project.key}.workflow-file`,
  );
  const text = draft?.text ?? saved.yaml;
  const version = draft?.version ?? saved.version;

  const settled = useDeferredValue(text);
  const { parsed } = useMemo(() => openWorkflowFile(settled), [settled]);
  const proposed = 'workflow' in parsed ? parsed.workflow : undefined;
  const removed = workflow.columns.filter(({ slug }) => proposed && !findColumn(proposed, slug));
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const successors = Object.fromEntries(
    Object.entries(chosen).filter(([from]) => removed.some(({ slug }) => slug === from)),
  );
  const proposalOf = (value: string) => ({ source: { case: 'yaml', value } as const, successors });

  // All steps share one command, so that only the latest outcome is on the screen.
  const command = useCommand(async (step: 'check' | 'apply' | 'replace' | File) => {
    if (step === 'check') return dryRun(project.key, proposalOf(text));
    if (step instanceof File) {
      if (step.size > WORKFLOW_FILE_LIMIT) {
        throw Refused.because(`A workflow file holds at most 1 MB, and ${step.name} is larger.`);
      }
      const uploaded = (await step.text()).replaceAll('\r\n', '\n');
      setDraft({ text: uploaded, version });
      return dryRun(project.key, proposalOf(uploaded));
    }
    const applied = await (step === 'replace'
      ? applyProposal(project.key, proposalOf(text.replace(BASED_ON, '')), saved.version)
      : applyProposal(project.key, proposalOf(text), version));
    if (!applied) return undefined;
    await refresh();
    setDraft((now) => (now?.text === text ? null : now));
    return 'applied';
  });

  return {
    text,
    edited: draft !== null,
    command,
    stale: isStale(command.error),
    removed,
    staying: proposed?.columns ?? [],
    successors,
    type: (typed: string) => {
      setDraft(typed === saved.yaml ? null : { text: typed, version });
      // Problems stay visible while the person fixes them, but a success is cleared because it may
      // no longer be true.
      if (command.isSuccess) command.reset();
    },
    sendCards: (from: string, to: string) => setChosen({ ...chosen, [from]: to }),
    discard: () => {
      setDraft(null);
      command.reset();
    },
  };
}
