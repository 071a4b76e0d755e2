import type { Playbook } from '#workflow';
import { numberCheck, numberIn, textOf } from '../../design/numbers.js';
import { useWorkflowForm } from '../changes/form.hook.js';
import { Refused } from '../changes/refused.js';
import { newPlaybookPart, playbookPart } from './playbook-lenses.js';

const LABELS = {
  agent: 'Agent',
  kind: 'Kind',
  from: 'From',
  working: 'Working in',
  to: 'To',
  types: 'Card types',
  prompt: 'Prompt',
  manual: 'Manual',
  whenGreen: 'When green',
  briefLimit: 'Brief limit',
  timeLimitMinutes: 'Time limit',
  model: 'Model',
  exclusive: 'Exclusive resource',
};

const COUNT = numberCheck({ whole: true, least: 1 });

const valuesOf = (playbook: Playbook) => ({
  ...playbook,
  working: playbook.working,
  briefLimit: textOf(playbook.briefLimit),
  timeLimitMinutes: textOf(playbook.timeLimitMinutes),
  model: playbook.model ?? '',
  exclusive: playbook.exclusive ?? '',
});

const playbookOf = (values: ReturnType<typeof valuesOf>): Playbook => ({
  ...values,
  briefLimit: numberIn(values.briefLimit),
  timeLimitMinutes: numberIn(values.timeLimitMinutes),
  model: values.model.trim() || undefined,
  exclusive: values.exclusive.trim() || undefined,
});

export type PlaybookForm = ReturnType<typeof usePlaybookForm>;

/** With no name, it adds a playbook that begins as the one that was opened. */
export function usePlaybookForm(name: string | undefined, opened: Playbook) {
  const part = name ? playbookPart(name) : newPlaybookPart;
  return useWorkflowForm({
    name: `playbook.${name ?? `${opened.agent}.${opened.from}.new`}`,
    labels: LABELS,
    checks: { briefLimit: COUNT, timeLimitMinutes: COUNT },
    valuesOf: (workflow) => valuesOf(part.read(workflow) ?? opened),
    apply(workflow, values) {
      if (name && !part.read(workflow)) {
        throw Refused.because(
          'Someone else has removed this playbook; to keep it, make a new one.',
        );
      }
      return part.write(workflow, playbookOf(values));
    },
  });
}
