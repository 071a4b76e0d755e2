import { useQuery } from '@connectrpc/connect-query';
import { Anchor, CloseButton, Group, Text } from '@mantine/core';
import { IconCircleCheckFilled, IconCircleDashed } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useEffect, useState } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { MemberService } from '#browser-contracts/gateway/v1/people';
import design from '../design/design.module.css';
import { AgentStep } from './agent-step.view.js';
import { useProject } from './project.hook.js';
import { useReadiness } from './readiness.view.js';
import classes from './welcome.module.css';

/** A project with more cards than this is past its first steps, whatever it has skipped. */
const FEW_CARDS = 10;

const hasMerged = ({ pullRequest }: Card) => pullRequest?.state === 'merged';

function nextFor(cards: Card[]) {
  if (cards.some(hasMerged)) return 'Your first card has merged.';
  const card = cards.find(({ round }) => round) ?? cards[0];
  if (!card) return 'Write a card for a small change, and an agent builds it on a branch.';
  if (card.actions.includes('merge')) return `Open ${card.key} to read its diff, then merge it.`;
  if (card.round) return `Open ${card.key} to follow its agent. The card says if it needs you.`;
  return card.actions.includes('run')
    ? `Run ${card.key}, and its agent starts.`
    : `Drag ${card.key} to a column that names an agent, and that agent starts.`;
}

export default function FirstSteps({ onOver }: { onOver: () => void }) {
  const { project, workflow } = useProject();
  const few = { project: project.key, pageSize: FEW_CARDS };
  const board = useQuery(CardService.method.listCards, few).data;
  const archive = useQuery(CardService.method.listCards, { ...few, archived: true }).data;
  const members = useQuery(MemberService.method.listMembers, few).data?.members;
  const readiness = useReadiness(project.key);
  const [chosen, choose] = useState<string>();

  const merged = board?.cards.some(hasMerged);
  const shared = members && members.length > 1;
  const grown = [board?.nextPageToken, archive?.nextPageToken, archive?.cards.some(hasMerged)];
  const over = [merged && shared, ...grown].some(Boolean);
  useEffect(() => {
    if (over) onOver();
  }, [over, onOver]);
  if (over || !board || !archive || !members) return null;

  const settings = (tab: string, label: string) => (
    <Anchor
      component={Link}
      to={`/projects/${project.key}/settings${tab}`}
      size="sm"
      underline="always"
    >
      {label}
    </Anchor>
  );
  const steps = [
    {
      name: 'Repository',
      done: true,
      help: (
        <>
          Agents work in copies of it, never in your checkout.{' '}
          {settings('/repository', 'See where it is')}
        </>
      ),
    },
    {
      name: 'Checks',
      done:
        Boolean(project.checkCommand) ||
        board.cards.some(({ pullRequest }) => pullRequest?.checksState === 'passed'),
      help: (
        <>
          {project.checkCommand ? (
            <>
              <code className={design.code}>{project.checkCommand}</code> judges the work.
            </>
          ) : (
            'Unless your forge runs checks, nothing tests what an agent writes.'
          )}{' '}
          {settings('', 'Set the command')}
        </>
      ),
    },
    {
      name: 'Agent',
      done: readiness && workflow.agents.every(({ program }) => !readiness.problemWith(program)),
      help: <AgentStep />,
    },
    { name: 'First merge', done: merged, help: nextFor(board.cards) },
    {
      name: 'Teammates',
      done: shared,
      help: (
        <>
          Each joins by a link. {settings('/members', 'Invite a teammate')}, or close this if you
          work alone.
        </>
      ),
    },
  ];
  // The Checks step is optional, so it is no longer suggested once the project has a card.
  const next = steps.find(
    ({ name, done }) => !done && (name !== 'Checks' || board.cards.length === 0),
  );
  const current = steps.find(({ name }) => name === chosen) ?? next;

  return (
    <section className={classes.steps} aria-label="First steps">
      <Group gap={2} wrap="nowrap" align="start">
        <Group gap={2} flex={1}>
          {steps.map(({ name, done }) => (
            <button
              key={name}
              type="button"
              className={classes.step}
              aria-current={name === current?.name ? 'step' : undefined}
              onClick={() => choose(name)}
            >
              {done ? (
                <IconCircleCheckFilled
                  size={16}
                  color="var(--good)"
                  role="img"
                  aria-label="Done:"
                />
              ) : (
                <IconCircleDashed size={16} aria-hidden />
              )}
              {name}
            </button>
          ))}
        </Group>
        <CloseButton aria-label="Hide these steps" onClick={onOver} />
      </Group>
      <Text component="div" size="sm" px={10}>
        {current?.help}
      </Text>
    </section>
  );
}
