import { readFile } from 'node:fs/promises';
import { packagePath } from '#installation';
import { readWorkflowFile, type Workflow } from '#workflow';
import { readChoice } from '../requests/input.js';

const PRESETS = ['simple', 'flow', 'team'];

/** With an `agentCommand`, every agent of the preset is that shell command. */
export async function presetWorkflow(preset: string, agentCommand: string): Promise<Workflow> {
  const name = readChoice(preset || 'simple', 'preset', PRESETS);
  const file = readWorkflowFile(
    await readFile(packagePath('libs/workflow/presets', `${name}.yaml`), 'utf8'),
  );
  if (!('workflow' in file))
    throw new Error(`The preset ${name} is broken: ${file.problems[0]?.message}`);
  if (!agentCommand.trim()) return file.workflow;
  const agents = file.workflow.agents.map((agent) => ({
    ...agent,
    program: 'command',
    command: agentCommand,
  }));
  return { ...file.workflow, agents };
}
