import { useQuery } from '@connectrpc/connect-query';
import { Select, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import type { Agent } from '#workflow';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import design from '../design/design.module.css';
import { submitting } from '../design/form.events.js';
import { useProject } from '../projects/project.context.js';
import { useTypedPart } from '../workflow/changes/part.hook.js';
import { Problems } from '../workflow/changes/problems.view.js';
import { problemsByField } from '../workflow/changes/refused.js';
import { SaveBar } from '../workflow/changes/save.bar.js';
import { agentPart } from './agent.parts.js';

function useAdvertisedPrograms() {
  const { data } = useQuery(FleetService.method.listRunners, { pageSize: LARGEST_PAGE });
  const programs = data?.runners.flatMap(({ advertisement }) => advertisement?.programs ?? []);
  return programs?.map(({ name }) => name) ?? [];
}

export function InstructionsTab() {
  const { agent: name } = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const readOnly = !useProject().is('owner');
  const advertised = useAdvertisedPrograms();
  const form = useTypedPart(`agent.${name}`, agentPart(name));
  const agent = form.value;
  if (!agent) return null;
  const change = (fields: Partial<Agent>) => form.type({ ...agent, ...fields });
  const isCommand = agent.program === 'command';
  const problems = problemsByField(form.error, 'agents', ['program', 'command', 'model']);
  // The command stays in the form while another program is tried, but is not saved with it.
  const save = () => void form.save({ ...agent, command: isCommand ? agent.command : undefined });
  return (
    <form {...submitting(save)}>
      <Stack className={design.panel} p="lg">
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Select
            label="Program"
            description="One that a runner has, or a shell command of yours."
            data={[
              ...new Set([
                'claude',
                'codex',
                'gemini',
                'opencode',
                ...advertised,
                'command',
                agent.program,
              ]),
            ]}
            allowDeselect={false}
            checkIconPosition="right"
            readOnly={readOnly}
            error={problems.at('program')}
            value={agent.program}
            onChange={(program) => program && change({ program })}
          />
          <TextInput
            label="Model"
            description="As the program spells it. A playbook may name another."
            placeholder="The program's default"
            readOnly={readOnly}
            error={problems.at('model')}
            value={agent.model ?? ''}
            onChange={(event) => change({ model: event.target.value.trim() || undefined })}
          />
        </SimpleGrid>
        {isCommand && (
          <Textarea
            label="Command"
            description="It runs in the card's worktree, with the brief on standard input. Exit 0 finishes the round."
            autosize
            maxRows={8}
            spellCheck={false}
            styles={{ input: { fontFamily: 'var(--mono)' } }}
            readOnly={readOnly}
            error={problems.at('command')}
            value={agent.command ?? ''}
            onChange={(event) => change({ command: event.target.value || undefined })}
          />
        )}
        <Textarea
          label="Instructions"
          description="Its role, with which every brief begins."
          autosize
          minRows={10}
          maxRows={22}
          readOnly={readOnly}
          value={agent.instructions}
          onChange={(event) => change({ instructions: event.target.value })}
        />
        <Problems problems={problems.elsewhere} />
        <SaveBar form={form} />
      </Stack>
    </form>
  );
}
