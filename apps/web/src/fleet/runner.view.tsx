import { Box, Button, Group, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconCircleCheck,
  IconPlayerPause,
  IconPlugConnectedX,
  IconTag,
  IconTerminal2,
} from '@tabler/icons-react';
import type { RunnerWork } from '#browser-contracts/dispatcher/v1/overview';
import type { Runner } from '#browser-contracts/fleet/v1/fleet';
import { useCaller } from '../api/caller.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { RowText } from '../design/layout.view.js';
import { Mark } from '../design/mark.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { fleet } from './fleet-client.js';
import { JobLink } from './queue.view.js';

interface Props {
  runner: Runner;
  work?: RunnerWork;
}

export function RunnerRow({ runner, work }: Props) {
  const { name, allowedProjects, connected, advertisement: offer } = runner;
  const { admin } = useCaller();
  const unusable =
    offer?.programs.filter(({ problem, needsSignIn }) => problem || needsSignIn) ?? [];
  return (
    <>
      <RowText name={<bdi>{name}</bdi>} truncate flex="1 1 180px" miw={0} py={4}>
        {[offer?.version, allowedProjects.join(', ') || 'Every project']
          .filter(Boolean)
          .join(' · ')}
      </RowText>
      <Box w={130}>
        <Health runner={runner} work={work} />
        <Text size="xs" c="dimmed">
          {connected ? 'Joined' : offer ? 'Left' : 'Enrolled'} <TimeAgo time={runner.changeTime} />
        </Text>
      </Box>
      <Box w={110}>
        {offer && (
          <>
            <div>{`${work?.rounds ?? 0} of ${offer.roundSlots} rounds`}</div>
            <Text size="xs" c="dimmed">{`${work?.checks ?? 0} of ${offer.checkSlots} checks`}</Text>
            {!offer.cannotRecord && (
              <Text
                size="xs"
                c="dimmed"
              >{`${work?.demos ?? 0} of ${offer.demoSlots} recordings`}</Text>
            )}
          </>
        )}
      </Box>
      <Group flex="2 1 220px" gap="2px 12px">
        {offer?.programs.map(
          ({ name, problem, needsSignIn }) =>
            !problem &&
            !needsSignIn && (
              <Mark key={name} icon={IconTerminal2}>
                {name}
              </Mark>
            ),
        )}
        {offer?.tags.map((tag) => (
          <Mark key={tag} icon={IconTag}>
            {tag}
          </Mark>
        ))}
      </Group>
      {admin && <Actions runner={runner} />}
      {work && (
        <Group w="100%" gap="2px 20px">
          {work.jobs.map((job) => (
            <Mark key={job.id} icon="pulse" tone="live">
              <JobLink {...job} /> <Duration start={job.startTime} />
            </Mark>
          ))}
        </Group>
      )}
      {connected && offer?.unavailable && (
        <Box w="100%">
          <Sentence text={offer.unavailable} />
        </Box>
      )}
      {offer?.cannotRecord && (
        <Box component="details" w="100%" fz="xs" c="dimmed">
          <summary>Cannot record demo videos</summary>
          <Box mt={4}>
            <Sentence text={offer.cannotRecord} />
          </Box>
        </Box>
      )}
      {unusable.length > 0 && (
        <Box component="details" w="100%" fz="xs" c="dimmed">
          <summary>Cannot run {unusable.map((program) => program.name).join(', ')}</summary>
          {unusable.map(({ name, problem, signInHint = '' }) => (
            <Box key={name} mt={4}>
              <Sentence text={problem ?? signInHint} />
            </Box>
          ))}
        </Box>
      )}
    </>
  );
}

function Health({ runner, work }: Props) {
  if (!runner.connected)
    return (
      <Mark icon={IconPlugConnectedX} tone="bad">
        Not connected
      </Mark>
    );
  if (runner.draining)
    return (
      <Mark icon={IconPlayerPause} tone="attention">
        {work ? 'Draining' : 'Drained'}
      </Mark>
    );
  if (runner.advertisement?.unavailable)
    return (
      <Mark icon={IconAlertTriangle} tone="attention">
        Takes no job
      </Mark>
    );
  return (
    <Mark icon={IconCircleCheck} tone="good">
      Connected
    </Mark>
  );
}

function Actions({ runner: { id, name, draining } }: Props) {
  const drain = useCommand(
    () => fleet.drainRunner({ runner: id, undo: draining }),
    `${name} was not changed`,
  );
  const revoke = useCommand(async () => {
    const answer = await choose({
      title: `Revoke ${name}?`,
      message:
        'It is shut out at once, and its jobs start again elsewhere from their last pushed commit. What it has not pushed stays on its disk. To let its jobs finish, drain it first.',
      answers: { revoke: 'Revoke' },
    });
    if (answer) await fleet.revokeRunner({ runner: id });
  }, `${name} was not revoked`);
  return (
    <Group gap="xs" w={190} justify="end" wrap="nowrap">
      <Button variant="default" loading={drain.isPending} onClick={() => drain.mutate()}>
        {draining ? 'Undo drain' : 'Drain'}
      </Button>
      <Button variant="default" onClick={() => revoke.mutate()}>
        Revoke
      </Button>
    </Group>
  );
}
