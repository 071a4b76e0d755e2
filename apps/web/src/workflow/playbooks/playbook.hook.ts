import type { Playbook } from '#workflow';
import { numberCheck, numberIn, textOf } from '../../design/numbers.js';
import { useWorkflowForm } from '../changes/form.hook.js';
import { Refused } from '../changes/refused.js';
import { newPlaybookLens, playbookLens } from './playbook-lenses.js';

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

/** With no name, the form adds a playbook that starts as a copy of `opened`. */
export function usePlaybookForm(name: string | undefined, opened: Playbook) {
  const lens = name ? playbookLens(name) : newPlaybookLens;
  return useWorkflowForm({
    name: `playbook.${name ?? `${opened.agent}.${opened.from}.new`}`,
    labels: LABELS,
    checks: { briefLimit: COUNT, timeLimitMinutes: COUNT },
    valuesOf: (workflow) => valuesOf(lens.read(workflow) ?? opened),
    apply(workflow, values) {
      if (name && !lens.read(workflow)) {
        throw Refused.because(
          'Someone else has removed this playbook; to keep it, make a new one.',
        );
      }
      return lens.write(workflow, playbookOf(values));
    },
  });
}
