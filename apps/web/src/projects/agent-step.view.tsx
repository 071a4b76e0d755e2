import { Button, Group, NativeSelect } from '@mantine/core';
import { useState } from 'react';
import { useCommand } from '../design/command.hook.js';
import { CommandInput, submitProps } from '../design/form.view.js';
import { useProject } from './project.hook.js';
import { useReadiness } from './readiness.view.js';

const TITLES: Record<string, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
  command: 'A shell command',
};

/**
 * Sets one program for all the project's agents. `RunnerNotice` says what that program still lacks.
 */
export function AgentStep() {
  const { project, workflow } = useProject();
  const readiness = useReadiness(project.key);
  const [first] = workflow.agents;
  const [program, setProgram] = useState(first?.program ?? 'claude');
  const [typed, setTyped] = useState(first?.command ?? '');
  const command = program === 'command' ? typed : undefined;
  const apply = useCommand(async () => {
    const { changeWorkflow } = await import('../workflow/changes/proposal.js');
    await changeWorkflow(project.key, (present) => ({
      ...present,
      // The model is dropped when the program changes, because each program has its own names for
      // models.
      agents: present.agents.map((agent) => ({
        ...agent,
        program,
        command,
        model: agent.program === program ? agent.model : undefined,
      })),
    }));
  }, 'The agent was not changed');

  const names = new Set([...Object.keys(TITLES), ...(readiness?.programs ?? []), program]);
  function labelOf(name: string) {
    const title = TITLES[name] ?? name;
    if (!readiness || name === 'command') return title;
    return `${title} (${readiness.problemWith(name) ? 'to be set up' : 'ready'})`;
  }
  const inUse = workflow.agents.every(
    (agent) => agent.program === program && agent.command === command,
  );
  return (
    <form {...submitProps(() => apply.mutate())}>
      <Group gap={8}>
        <span>Cards are built by</span>
        <NativeSelect
          size="xs"
          aria-label="Agent program"
          data={[...names].map((value) => ({ value, label: labelOf(value) }))}
          value={program}
          onChange={(event) => setProgram(event.target.value)}
        />
        {command !== undefined && (
          <CommandInput
            size="xs"
            flex="0 1 320px"
            aria-label="Agent command"
            placeholder="It gets the brief on standard input"
            required
            value={command}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
        {!inUse && (
          <Button type="submit" loading={apply.isPending}>
            Use for all agents
          </Button>
        )}
      </Group>
    </form>
  );
}
