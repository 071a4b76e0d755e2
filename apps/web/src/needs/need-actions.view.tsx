import { Button, Group } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { Card, Need } from '#browser-contracts/board/v1/card';
import { ActionButton, actionsOf, nextActionOf } from '../cards/actions.view.js';
import { MoveMenu } from '../cards/move-menu.view.js';
import { OpenQuestion } from '../conversation/question.view.js';
import { useProject } from '../projects/project.hook.js';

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
export function NeedActions({ need: { question, reason }, card }: { need: Need; card: Card }) {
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
