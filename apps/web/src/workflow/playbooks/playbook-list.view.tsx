import { Button, Group, Menu, Text, UnstyledButton } from '@mantine/core';
import {
  IconArrowBarToUp,
  IconBook,
  IconCircleCheck,
  IconClock,
  IconCopy,
  IconCpu,
  IconGavel,
  IconHammer,
  IconLock,
  IconPlayerPlay,
  IconPlus,
  IconRuler2,
  IconTrash,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { dispatches, findColumn, type Playbook, type RoundKind } from '#workflow';
import { choose } from '../../design/choice.dialog.js';
import { Mark, type MarkStyle } from '../../design/mark.view.js';
import { MoreMenu } from '../../design/more.view.js';
import rows from '../../design/rows.module.css';
import { capitalised, countOf } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import { useLens } from '../changes/lens.hook.js';
import { Problems } from '../changes/problems.view.js';
import { successorOf } from '../columns/successor.js';
import { useWorkflow } from '../workflow.hook.js';
import { firstLens, nameOf, playbookLens } from './playbook-lenses.js';
import { useOpenPlaybook } from './playbook.dialog.js';

/** `brief` leaves out the options and the types, for a narrow panel. */
export function PlaybookList({ playbooks, brief }: { playbooks: Playbook[]; brief?: boolean }) {
  const workflow = useWorkflow();
  return (
    <ul className={rows.rows}>
      {playbooks.map((playbook) => (
        <PlaybookRow key={nameOf(workflow, playbook)} playbook={playbook} title={playbook.agent}>
          <Text span inherit c="dimmed" flex="1 1 200px">
            <Route playbook={playbook} />
          </Text>
          {!brief && <OptionMarks playbook={playbook} />}
          {!brief && <TypesText playbook={playbook} />}
        </PlaybookRow>
      ))}
    </ul>
  );
}

interface Props {
  playbook: Playbook;
  title: ReactNode;
  children: ReactNode;
}

export function PlaybookRow({ playbook, title, children }: Props) {
  const { is, columnOf } = useProject();
  const open = useOpenPlaybook();
  const name = nameOf(useWorkflow(), playbook);
  const whole = useLens(playbookLens(name));
  const first = useLens(firstLens(name));
  const what = `${playbook.agent} from ${columnOf(playbook.from)?.name}`;
  async function remove() {
    const answer = await choose({
      title: 'Remove this playbook?',
      message: `The playbook of ${what} goes, with its prompt.`,
      answers: { remove: 'Remove' },
    });
    if (answer) whole.set(undefined);
  }
  return (
    <li aria-label={what}>
      <Group w={62}>
        <KindMark kind={playbook.kind} />
      </Group>
      <UnstyledButton className={rows.opener} miw={140} onClick={() => open({ name, playbook })}>
        {title}
      </UnstyledButton>
      {children}
      {is('owner') && (
        <MoreMenu of={what}>
          <Menu.Item
            leftSection={<IconArrowBarToUp size={14} />}
            disabled={first.value}
            onClick={() => first.set(true)}
          >
            List first
          </Menu.Item>
          <Menu.Item leftSection={<IconCopy size={14} />} onClick={() => open({ playbook })}>
            Duplicate
          </Menu.Item>
          <Menu.Item leftSection={<IconTrash size={14} />} onClick={() => void remove()}>
            Remove
          </Menu.Item>
        </MoreMenu>
      )}
      <Problems problems={[...whole.problems, ...first.problems]} />
    </li>
  );
}

export function NewPlaybookButton(given: Partial<Pick<Playbook, 'agent' | 'from'>>) {
  const { is } = useProject();
  const workflow = useWorkflow();
  const open = useOpenPlaybook();
  if (!is('owner')) return null;
  const from = findColumn(workflow, given.from) ?? workflow.columns.find(dispatches);
  const playbook: Playbook = {
    kind: from?.role === 'review' ? 'review' : 'work',
    agent: given.agent ?? workflow.agents[0]?.name ?? '',
    from: from?.slug ?? '',
    to: (from && successorOf(workflow, from)?.slug) ?? '',
    types: [],
    manual: false,
    whenGreen: false,
    prompt: '',
  };
  return (
    <Button
      variant="default"
      leftSection={<IconPlus size={14} />}
      onClick={() => open({ playbook })}
    >
      New playbook
    </Button>
  );
}

const KINDS: Record<RoundKind, MarkStyle> = {
  work: { icon: IconHammer, tone: 'live' },
  read: { icon: IconBook },
  review: { icon: IconGavel, tone: 'special' },
};

export function KindMark({ kind }: { kind: RoundKind }) {
  return <Mark {...KINDS[kind]}>{capitalised(kind)}</Mark>;
}

export function Route({ playbook: { from, working, to } }: { playbook: Playbook }) {
  const { columnOf } = useProject();
  return [from, working, to].flatMap((slug) => columnOf(slug ?? '')?.name ?? []).join(' → ');
}

export function TypesText({ playbook: { types } }: { playbook: Playbook }) {
  return (
    <Text span size="xs" c="dimmed">
      {types.length > 0 ? types.join(', ') : 'every type'}
    </Text>
  );
}

function OptionMarks({ playbook }: { playbook: Playbook }) {
  const { manual, whenGreen, briefLimit, timeLimitMinutes, model, exclusive } = playbook;
  return (
    <>
      {manual && <Mark icon={IconPlayerPlay}>Manual</Mark>}
      {whenGreen && <Mark icon={IconCircleCheck}>When green</Mark>}
      {briefLimit && <Mark icon={IconRuler2}>{countOf(briefLimit, 'character')}</Mark>}
      {timeLimitMinutes && <Mark icon={IconClock}>{timeLimitMinutes} min</Mark>}
      {model && <Mark icon={IconCpu}>{model}</Mark>}
      {exclusive && <Mark icon={IconLock}>{exclusive}</Mark>}
    </>
  );
}
