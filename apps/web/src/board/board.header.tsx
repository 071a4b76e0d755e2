import { Button, Group, Title } from '@mantine/core';
import { IconClock, IconGauge, IconPlus, IconSparkles, IconZzz } from '@tabler/icons-react';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { Mark } from '../design/mark.view.js';
import { useProject } from '../projects/project.context.js';

interface Props {
  board: Board;
  onAdd: () => void;
  onPlan: () => void;
}

export function BoardHeader({ board, onAdd, onPlan }: Props) {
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
