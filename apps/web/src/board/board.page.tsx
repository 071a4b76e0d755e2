import { Anchor } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconFlask, IconInfoCircle } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { lazy, Suspense, useState } from 'react';
import { Unread } from '../design/empty.view.js';
import { Notice } from '../design/notice.view.js';
import { useBoardFilter, useLanes } from '../finding/board.hooks.js';
import { BoardTools } from '../finding/board.tools.js';
import { useKeys } from '../finding/keys.hook.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { RunnerNotice } from '../projects/runner.notice.js';
import { BoardHeader } from './board.header.js';
import classes from './board.module.css';
import { Columns } from './columns.view.js';
import { Glances } from './glance.context.js';
import { Lanes } from './lanes.view.js';
import { useMoves } from './moves.hook.js';
import { choosesAll, useBoard } from './readings.hook.js';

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
  useKeys({ create: () => is('member') && !dialog && add() });

  if (!board && !error) return <Unread what="The board" error={error} />;
  const empty = choosesAll(filter) && board?.columns.every(({ cardCount }) => cardCount === 0);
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
        <Glances>{lanes ? <Lanes {...columns} lanes={lanes} /> : <Columns {...columns} />}</Glances>
      ) : (
        <Unread what="The board" error={error} />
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
