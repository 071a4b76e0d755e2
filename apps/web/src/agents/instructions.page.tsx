import { useQuery } from '@connectrpc/connect-query';
import { Select, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import design from '../design/design.module.css';
import { CommandInput, submitProps } from '../design/form.view.js';
import { SaveBar } from '../forms/save-bar.view.js';
import { useProject } from '../projects/project.hook.js';
import { useWorkflowForm } from '../workflow/changes/form.hook.js';
import { Problems } from '../workflow/changes/problems.view.js';
import { problemsByField, Refused } from '../workflow/changes/refused.js';
import { agentLens } from './agent.js';

const LABELS = {
  program: 'Program',
  model: 'Model',
  command: 'Command',
  instructions: 'Instructions',
};

function useAdvertisedPrograms() {
  const { data } = useQuery(FleetService.method.listRunners, { pageSize: LARGEST_PAGE });
  const programs = data?.runners.flatMap(({ advertisement }) => advertisement?.programs ?? []);
  return programs?.map(({ name }) => name) ?? [];
}

export function InstructionsPage() {
  const { agent: name } = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const readOnly = !useProject().is('owner');
  const advertised = useAdvertisedPrograms();
  const lens = agentLens(name);
  const form = useWorkflowForm({
    name: `agent.${name}`,
    labels: LABELS,
    valuesOf(workflow) {
      const {
        program = '',
        model = '',
        command = '',
        instructions = '',
      } = lens.read(workflow) ?? {};
      return { program, model, command, instructions };
    },
    apply(workflow, { program, model, command, instructions }) {
      const agent = lens.read(workflow);
      if (!agent) throw Refused.because('Someone else has just removed this agent.');
      return lens.write(workflow, {
        ...{ ...agent, program, instructions },
        model: model.trim() || undefined,
        // The command stays in the form while another program is tried, but is not saved with it.
        command: (program === 'command' && command) || undefined,
      });
    },
  });
  const { program } = form.values;
  const problems = problemsByField(form.error, 'agents', ['program', 'command', 'model']);
  return (
    <form {...submitProps(form.save)}>
      <Stack className={design.panel} p="lg">
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Select
            {...form.field('program')}
            description="One that a runner has, or a shell command of yours."
            data={[
              ...new Set([
                'claude',
                'codex',
                'gemini',
                'opencode',
                ...advertised,
                'command',
                program,
              ]),
            ]}
            allowDeselect={false}
            checkIconPosition="right"
            readOnly={readOnly}
            error={problems.at('program')}
          />
          <TextInput
            {...form.text('model')}
            description="As the program spells it. A playbook may name another."
            placeholder="The program's default"
            readOnly={readOnly}
            error={problems.at('model')}
          />
        </SimpleGrid>
        {program === 'command' && (
          <CommandInput
            {...form.text('command')}
            description="It runs in the card's worktree, with the brief on standard input. Exit 0 finishes the round."
            readOnly={readOnly}
            error={problems.at('command')}
          />
        )}
        <Textarea
          {...form.text('instructions')}
          description="Its role, with which every brief begins."
          autosize
          minRows={10}
          maxRows={22}
          readOnly={readOnly}
        />
        <SaveBar form={form} refusal={<Problems problems={problems.elsewhere} />} />
      </Stack>
    </form>
  );
}
