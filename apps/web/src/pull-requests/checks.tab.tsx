import { Group, Stack, Text, UnstyledButton } from '@mantine/core';
import {
  IconChecklist,
  IconChevronRight,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconClock,
  IconGitCommit,
} from '@tabler/icons-react';
import { getRouteApi } from '@tanstack/react-router';
import type { Check } from '#browser-contracts/release/v1/pull_request';
import { useCard } from '../card-page/card.context.js';
import design from '../design/design.module.css';
import { Empty, Unread } from '../design/empty.view.js';
import { type Look, Mark } from '../design/mark.view.js';
import { Duration } from '../design/time.view.js';
import { capitalised, shortCommit } from '../design/words.js';
import { useProject } from '../projects/project.context.js';
import { Transcript } from '../transcript/transcript.view.js';
import { Problems } from './problems.notice.js';
import { isUnderWay, usePullRequests } from './pull-requests.hook.js';
import classes from './pull-requests.module.css';

const route = getRouteApi('/shell/projects/$project/cards/$card/checks');

const STATES: Record<string, Look> = {
  queued: { icon: IconClock },
  running: { icon: 'pulse', tone: 'attention' },
  passed: { icon: IconCircleCheck, tone: 'good' },
  failed: { icon: IconCircleX, tone: 'bad' },
};

/** One log is open at a time: the one in the address, else the latest. */
export function ChecksTab() {
  const { project } = useProject();
  const { pulls, error } = usePullRequests(useCard().key);
  const search = route.useSearch();
  if (!pulls) return <Unread what="The checks" error={error} />;

  const checks = pulls.flatMap((pull) => pull.checks);
  const commits = [...new Set(checks.map(({ commit }) => commit))];
  const opened = search.check ?? checks[0]?.id;
  return (
    <Stack gap="lg">
      {pulls[0] && <Problems pull={pulls[0]} />}
      {checks.length === 0 && (
        <Empty icon={IconChecklist} title="No checks have run">
          {project.checkCommand
            ? 'When the agent finishes, the check command runs on a clean checkout of its commit.'
            : "This project has no check command. An owner can set one in the project's settings."}
        </Empty>
      )}
      {commits.map((commit) => (
        <Stack key={commit} component="section" aria-label={shortCommit(commit)} gap={6}>
          <Group gap={6} fz="sm">
            <IconGitCommit size={16} color="var(--dim)" aria-hidden />
            <code>{shortCommit(commit)}</code>
            <Text span size="xs" c="dimmed">
              {commit === pulls[0]?.head ? 'latest commit' : 'earlier commit'}
            </Text>
          </Group>
          {checks
            .filter((check) => check.commit === commit)
            .map((check) => (
              <CheckView key={check.id} check={check} open={check.id === opened} />
            ))}
        </Stack>
      ))}
    </Stack>
  );
}

function CheckView({ check, open }: { check: Check; open: boolean }) {
  const { key } = useCard();
  const navigate = route.useNavigate();
  return (
    <div className={design.panel}>
      <UnstyledButton
        className={classes.bar}
        aria-expanded={open}
        onClick={() => void navigate({ search: { check: open ? '' : check.id }, replace: true })}
      >
        <IconChevronRight size={14} aria-hidden />
        <Text span inherit fw={500} flex={1}>
          {check.name}
        </Text>
        <Text span size="xs" c="dimmed">
          {(check.endTime || isUnderWay(check)) && (
            <Duration start={check.startTime} end={check.endTime} />
          )}
        </Text>
        <Mark {...(STATES[check.state] ?? { icon: IconCircleOff })}>
          {capitalised(check.state)}
        </Mark>
      </UnstyledButton>
      {open && (
        <div className={classes.log}>
          <Transcript card={key} job={check.id} live={isUnderWay(check)} />
        </div>
      )}
    </div>
  );
}
