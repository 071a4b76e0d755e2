import type { Workflow } from '#workflow';
import { workflows } from '../../api/clients.js';
import { type FormOptions, useSettingsForm } from '../../forms/settings-form.hook.js';
import { useProject } from '../../projects/project.hook.js';
import { useWorkflow, workflowOf } from '../workflow.hook.js';
import { applyProposal } from './proposal.js';

interface Stored {
  workflow: Workflow;
  version: number;
}

interface Options<Values> extends Pick<FormOptions<Stored, Values>, 'name' | 'labels' | 'checks'> {
  valuesOf: (workflow: Workflow) => Values;
  apply: (workflow: Workflow, values: Values) => Workflow;
}

/** A settings form whose fields are a part of the workflow, such as an agent or a playbook. */
export function useWorkflowForm<Values extends object>(options: Options<Values>) {
  const { key: project, version } = useProject().project;
  const { name, valuesOf, apply } = options;
  async function read(): Promise<Stored> {
    const present = await workflows.getWorkflow({ project });
    return { workflow: workflowOf(present.workflow), version: present.version };
  }
  return useSettingsForm<Stored, Values>({
    ...options,
    name: `${project}.${name}`,
    stored: { workflow: useWorkflow(), version },
    valuesOf: ({ workflow }) => valuesOf(workflow),
    read,
    async write(change, present) {
      const value = apply(present.workflow, { ...valuesOf(present.workflow), ...change });
      const proposal = { source: { case: 'workflow', value } } as const;
      return (await applyProposal(project, proposal, present.version)) ? read() : undefined;
    },
  });
}
