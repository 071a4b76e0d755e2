import type { Timestamp } from '@bufbuild/protobuf/wkt';
import { Button, Group, Text } from '@mantine/core';
import {
  IconBulb,
  IconEye,
  IconHandStop,
  IconMessageQuestion,
  IconPlayerPause,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { Card, Need } from '#browser-contracts/board/v1/card';
import { ActionButton, actionsOf, nextActionOf } from '../cards/actions.view.js';
import { MoveMenu } from '../cards/move-menu.view.js';
import { OpenQuestion } from '../conversation/question.view.js';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import { ProjectContext, useProject, useProjectScope } from '../projects/project.hook.js';
import classes from './needs.module.css';

const REVIEWS = [
  'human_review',
  'approval',
  'approver',
  'no_checks',
  'rejected',
  'outside_commit',
  'person',
  'release_person',
];

function kindOf({ question, reason }: Need) {
  if (question?.kind === 'approval') return { icon: IconHandStop, word: 'Approval' };
  if (question) return { icon: IconMessageQuestion, word: 'Question' };
  if (reason === 'suggestion') return { icon: IconBulb, word: 'Suggestion' };
  if (REVIEWS.includes(reason)) return { icon: IconEye, word: 'Review' };
  return { icon: IconPlayerPause, word: 'Stuck' };
}

export function NeedRow({ need, card, since }: { need: Need; card: Card; since?: Timestamp }) {
  const { scope, error } = useProjectScope(card.project);
  const { icon, word } = kindOf(need);
  const params = { project: card.project, card: card.key };
  return (
    <article className={classes.row} aria-label={card.key}>
      <Group gap="2px 12px" c="dimmed" fz="xs">
        <Mark icon={icon} tone="attention">
          {word}
        </Mark>
        <span>{card.key}</span>
        <bdi>{scope?.project.name}</bdi>
        <bdi>{scope?.columnOf(card.column)?.name}</bdi>
        <Text span inherit ml="auto">
          <TimeAgo time={since} />
        </Text>
      </Group>
      <h2 className={classes.title} dir="auto">
        <Link to="/projects/$project/cards/$card" params={params}>
          {card.title}
        </Link>
      </h2>
      {!need.question && (
        <Text size="sm" c="dimmed">
          <Sentence text={need.message} />
        </Text>
      )}
      {scope ? (
        <ProjectContext value={scope}>
          <NeedActions need={need} card={card} />
        </ProjectContext>
      ) : (
        <RefusalNotice error={error} />
      )}
    </article>
  );
}

/**
 * The board truncates a question at this length. Such a question is answered on the card, so that
 * nobody allows what they have not seen in full.
 */
const LONGEST_QUESTION = 4096;

/** These waiting reasons are cleared on another page of the project. */
const ELSEWHERE: Partial<Record<string, [label: string, path: string]>> = {
  budget: ['Raise the budget', 'settings/spending'],
  forge: ['Check the repository', 'settings/repository'],
  release_person: ['Go to the release', 'releases'],
};

/** Shows the buttons or the form that clear a need. */
function NeedActions({ need: { question, reason }, card }: { need: Need; card: Card }) {
  const { is } = useProject();
  const page = `cards/${card.key}`;
  const link = (label: string, path: string, variant = 'default') => (
    <Button component={Link} to={`/projects/${card.project}/${path}`} variant={variant}>
      {label}
    </Button>
  );
  if (question && question.text.length < LONGEST_QUESTION) {
    return <OpenQuestion key={question.id} card={card.key} question={question} />;
  }
  if (reason === 'host_refused')
    return <Group>{link('Decide on the hosts', page, 'filled')}</Group>;
  const [label, path] = question ? ['Read it whole on the card', page] : (ELSEWHERE[reason] ?? []);
  if (label && path) return <Group>{link(label, path, 'filled')}</Group>;

  const next = nextActionOf(card, is);
  const actions = actionsOf(card, is).filter((action) => action !== 'stop' || action === next);
  const look = (step: string) => (step === next ? 'filled' : 'default');
  return (
    <Group gap={8}>
      {card.type === 'analysis' && link('Read the report', `${page}/report`, look('read'))}
      {reason === 'silent' && link('Read the transcript', `${page}/transcript`)}
      {reason === 'dependency_shelved' && link('Change its dependencies', `${page}/details`)}
      {actions.map((action) => (
        <ActionButton key={action} card={card} action={action} variant={look(action)} />
      ))}
      {card.pullRequest && link('Read the diff', `${page}/diff`)}
      <MoveMenu card={card} />
    </Group>
  );
}
