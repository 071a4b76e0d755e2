import { useQuery } from '@connectrpc/connect-query';
import { Button, Fieldset, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import {
  IconAlertTriangle,
  IconArrowRight,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconClock,
  IconHourglass,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { Project } from '#browser-contracts/board/v1/project';
import { type Trial, TrialService } from '#browser-contracts/release/v1/trial';
import { reasonOf } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { submitProps } from '../design/form.view.js';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { shortCommit } from '../design/words.js';
import { RefusedHosts } from '../environment/refused-hosts.view.js';
import { Collisions } from '../forms/save-bar.view.js';
import { projectStorage, useSettingsForm } from '../forms/settings-form.hook.js';
import {
  COMMAND_LABELS,
  CommandFields,
  type Commands,
  withEnvironment,
  withInstallCommand,
} from '../projects/command-fields.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from '../projects/welcome.module.css';
import { Transcript } from '../transcript/transcript.view.js';
import { trials } from './trial.hook.js';

/** No stream reports trials. The slow poll notices a trial that somebody else starts. */
const POLL_MS = { underWay: 700, otherwise: 5000 };

/** A new project comes to this page before its first card. Settings links to it too. */
export function TrialPage() {
  const { project, is } = useProject();
  const named = { project: project.key };
  const { data: trial, error } = useQuery(TrialService.method.getTrial, named, {
    refetchInterval: ({ state }) => POLL_MS[isUnderWay(state.data) ? 'underWay' : 'otherwise'],
  });
  const form = useSettingsForm<Project, Commands>({
    name: `${project.key}.trial`,
    labels: COMMAND_LABELS,
    valuesOf: withInstallCommand,
    ...projectStorage<Commands>(project, withEnvironment),
  });
  const edit = form.unsaved.length > 0;
  const start = useCommand(async () => {
    if (!edit || (await form.save())) await trials.startTrial(named);
  });
  const stop = useCommand((id: string) => trials.stopTrial({ ...named, id }));
  const passed = trial?.state === 'passed' && !edit;
  useDocumentTitle(`Try the commands · ${project.name}`);

  return (
    <div className={classes.page}>
      <Stack maw={760} mx="auto">
        <div>
          <Title order={1}>Try the commands</Title>
          <Text c="dimmed" mt={4}>
            A runner runs them on the base branch, in the same sandbox that agents get. What fails
            here would fail every card.
          </Text>
        </div>
        <Stack className={classes.panel}>
          <form {...submitProps(start.mutate)}>
            <Stack>
              <Fieldset variant="unstyled" mx={0} disabled={!is('owner')}>
                <CommandFields
                  values={form.values}
                  decorate={form.decorate}
                  onChange={form.change}
                />
              </Fieldset>
              <Collisions form={form} />
              <Group gap="xs">
                {is('owner') ? (
                  <Button
                    type="submit"
                    size="sm"
                    variant={passed ? 'default' : 'filled'}
                    disabled={form.blocked || (isUnderWay(trial) && !edit)}
                    loading={start.isPending}
                  >
                    {edit ? 'Save and try' : trial ? 'Try again' : 'Try'}
                  </Button>
                ) : (
                  <Text size="sm" c="dimmed">
                    Only an owner starts a trial.
                  </Text>
                )}
                {edit && (
                  <Button size="sm" variant="default" onClick={() => form.discard()}>
                    Discard
                  </Button>
                )}
                {is('owner') && trial && isUnderWay(trial) && (
                  <Button
                    size="sm"
                    variant="default"
                    loading={stop.isPending}
                    onClick={() => stop.mutate(trial.id)}
                  >
                    Stop
                  </Button>
                )}
                <Button
                  component={Link}
                  to={`/projects/${project.key}`}
                  size="sm"
                  ml="auto"
                  variant={passed ? 'filled' : 'default'}
                  rightSection={<IconArrowRight size={16} />}
                >
                  Go to the board
                </Button>
              </Group>
            </Stack>
          </form>
          <RefusalNotice
            error={
              form.error ?? start.error ?? stop.error ?? (reasonOf(error) !== 'NO_TRIAL' && error)
            }
          />
          {trial && <TrialView trial={trial} />}
        </Stack>
      </Stack>
    </div>
  );
}

const STATES: Record<string, MarkStyle & { words: string }> = {
  queued: { icon: IconClock, words: 'Queued' },
  running: { icon: 'pulse', tone: 'attention', words: 'Running' },
  passed: { icon: IconCircleCheck, tone: 'good', words: 'Passed' },
  failed: { icon: IconCircleX, tone: 'bad', words: 'Failed' },
};
const UNFINISHED = { icon: IconCircleOff, words: 'Did not finish' };

const isUnderWay = (trial?: Trial) => trial?.state === 'queued' || trial?.state === 'running';

function TrialView({ trial }: { trial: Trial }) {
  const { id, project, card, state, waiting, commit, findings, startTime, endTime } = trial;
  const { words, ...look } = STATES[state] ?? UNFINISHED;
  return (
    <Stack component="section" aria-label="Trial" gap="xs">
      <Group gap="xs" role="status">
        <Mark {...look}>{words}</Mark>
        <Text span size="xs" c="dimmed">
          {commit && `at ${shortCommit(commit)}, `}
          {endTime ? <TimeAgo time={endTime} /> : startTime && <Duration start={startTime} />}
        </Text>
      </Group>
      {waiting && (
        <Notice icon={IconHourglass}>
          <Sentence text={waiting} />
        </Notice>
      )}
      {findings.map((finding, index) => (
        <Notice key={index} icon={IconAlertTriangle} tone="attention">
          <Sentence text={finding} />
        </Notice>
      ))}
      <RefusedHosts refused={trial.refusedHosts} />
      {startTime && (
        <Stack className={design.panel} gap={0} mah={420}>
          <Transcript
            key={id}
            card={card}
            job={id}
            live={isUnderWay(trial)}
            printedBy={`yardmaster project try ${project}`}
          />
        </Stack>
      )}
    </Stack>
  );
}
