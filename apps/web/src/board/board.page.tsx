import { Anchor, Button, Group, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import {
  IconClock,
  IconFlask,
  IconGauge,
  IconInfoCircle,
  IconPlus,
  IconSparkles,
  IconZzz,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { lazy, Suspense, useState } from 'react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { useCaller } from '../api/caller.hook.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Mark } from '../design/mark.view.js';
import { Notice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';
import { RunnerNotice } from '../projects/readiness.view.js';
import { BoardTools } from '../search/board-tools.view.js';
import { useBoardFilter, useLanes } from '../search/lanes.hook.js';
import { useShortcuts } from '../search/shortcuts.hook.js';
import { isUnfiltered, useBoard } from './board.hook.js';
import classes from './board.module.css';
import { Columns } from './columns.view.js';
import { FaceDataProvider } from './face-data.hook.js';
import { Lanes } from './lanes.view.js';
import { useMoves } from './moves.hook.js';

const NewCardDialog = lazy(() => import('./new-card.dialog.js'));
const PlanDialog = lazy(() => import('./plan.dialog.js'));

type Dialog = { kind: 'card'; column?: string } | { kind: 'plan' };

export function BoardPage() {
  const { project, is } = useProject();
  const filter = useBoardFilter();
  const lanes = useLanes();
  const { data: board, error } = useBoard(filter);
  const moving = useMoves();
  const [dialog, setDialog] = useState<Dialog>();
  const add = (column?: string) => setDialog({ kind: 'card', column });
  const close = () => setDialog(undefined);
  useDocumentTitle(`${project.name} · Yardmaster`);
  useShortcuts({ create: () => is('member') && !dialog && add() });

  if (!board && !error) return <LoadingOrError what="The board" error={error} />;
  const empty = isUnfiltered(filter) && board?.columns.every(({ cardCount }) => cardCount === 0);
  const columns = board && { board, filter, moving, onAdd: add };
  return (
    <div className={classes.page}>
      <div className={classes.top}>
        {board && (
          <BoardHeader
            board={board}
            onAdd={() => add()}
            onPlan={() => setDialog({ kind: 'plan' })}
          />
        )}
        <BoardTools board={board} move={moving.move} />
        <RunnerNotice />
        {project.sample && <SampleNotice />}
        {is('member') && empty && (
          <Notice icon={IconInfoCircle}>
            The board is empty. Press New card and describe a change as you would to a colleague.
          </Notice>
        )}
      </div>
      {columns ? (
        <FaceDataProvider>
          {lanes ? <Lanes {...columns} lanes={lanes} /> : <Columns {...columns} />}
        </FaceDataProvider>
      ) : (
        <LoadingOrError what="The board" error={error} />
      )}
      <Suspense>
        {dialog?.kind === 'card' && <NewCardDialog column={dialog.column} onClose={close} />}
        {dialog?.kind === 'plan' && <PlanDialog onClose={close} />}
      </Suspense>
    </div>
  );
}

function SampleNotice() {
  const own = useCaller().admin && (
    <Anchor component={Link} to="/welcome" size="sm">
      Use your own repository
    </Anchor>
  );
  return (
    <Notice icon={IconFlask} remedy={own}>
      In this sample the agent is a script, not a model. The branches, checks and merges are real:
      press Run on a card, and find a video of the result in its Demo tab.
    </Notice>
  );
}

interface HeaderProps {
  board: Board;
  onAdd: () => void;
  onPlan: () => void;
}

function BoardHeader({ board, onAdd, onPlan }: HeaderProps) {
  const { project, workflow, is } = useProject();
  const running = board.runningRounds > 0;
  return (
    <Group gap="6px 16px" mih={30}>
      <Title order={1} fz="lg" dir="auto">
        {project.name}
      </Title>
      <Mark icon={running ? 'pulse' : IconZzz} tone={running ? 'live' : 'plain'}>
        {board.runningRounds} of {project.maxRounds} running
      </Mark>
      {board.queuedRounds > 0 && <Mark icon={IconClock}>{board.queuedRounds} queued</Mark>}
      <Wip what="stories and bugs" taken={board.wipStories} limit={workflow.wip?.stories} />
      <Wip what="epics" taken={board.wipEpics} limit={workflow.wip?.epics} />
      {is('member') && (
        <Group gap={8} ml="auto">
          {workflow.planner && (
            <Button variant="default" leftSection={<IconSparkles size={14} />} onClick={onPlan}>
              Plan
            </Button>
          )}
          <Button leftSection={<IconPlus size={14} />} title="Or press C" onClick={onAdd}>
            New card
          </Button>
        </Group>
      )}
    </Group>
  );
}

function Wip({ what, taken, limit }: { what: string; taken: number; limit?: number }) {
  if (limit === undefined) return null;
  return (
    <Mark icon={IconGauge} tone={taken >= limit ? 'attention' : 'plain'}>
      WIP: {taken} of {limit} {what}
    </Mark>
  );
}
