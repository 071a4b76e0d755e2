import type { MessageInitShape } from '@bufbuild/protobuf';
import { Text } from '@mantine/core';
import { IconArrowRight, IconCircleCheck, IconGitMerge, IconRobot } from '@tabler/icons-react';
import type { Effect, ProposalSchema } from '#browser-contracts/board/v1/workflow';
import type { Workflow } from '#workflow';
import { workflows } from '../../api/clients.js';
import { choose } from '../../design/choice.dialog.js';
import { Mark, type MarkStyle } from '../../design/mark.view.js';
import { countOf } from '../../design/words.js';
import { same } from '../../forms/edits.js';
import { workflowOf } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { Refused } from './refused.js';

type Proposal = MessageInitShape<typeof ProposalSchema>;

const idOf = ({ card, message }: Effect) => `${card} ${message}`;

/** Effects that happen anyway are left out: a card in the merge train is in every dry run. */
export async function dryRun(project: string, proposal: Proposal): Promise<DryRun> {
  const { problems, effects, moreEffects } = await workflows.checkWorkflow({ project, proposal });
  if (problems.length > 0) throw new Refused(problems);
  if (effects.length === 0) return { effects, moreEffects };
  const { yaml } = await workflows.getWorkflow({ project });
  const unchanged = await workflows.checkWorkflow({
    project,
    proposal: { source: { case: 'yaml', value: yaml } },
  });
  const anyway = new Set(unchanged.effects.map(idOf));
  return { effects: effects.filter((effect) => !anyway.has(idOf(effect))), moreEffects };
}

function confirm(run: DryRun) {
  const cards = countOf(new Set(run.effects.map(({ card }) => card)).size, 'card');
  return choose({
    title: 'Apply this change?',
    message: `It acts on ${run.moreEffects ? 'at least ' : ''}${cards} at once.`,
    details: <DryRunList {...run} />,
    answers: { apply: 'Apply' },
  });
}

/** Asks first if the proposal would affect cards, and returns false if the person cancels. */
export async function applyProposal(project: string, proposal: Proposal, version: number) {
  const run = await dryRun(project, proposal);
  if ((run.effects.length > 0 || run.moreEffects) && !(await confirm(run))) return false;
  await workflows.applyWorkflow({ project, proposal, version });
  return true;
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes the latest workflow. Changes are serialised, so that quick clicks all count. */
export function changeWorkflow(
  project: string,
  change: (present: Workflow) => Workflow,
  successors?: Record<string, string>,
) {
  const applied = lastChange.then(async () => {
    const { workflow, version } = await workflows.getWorkflow({ project });
    const present = workflowOf(workflow);
    const value = change(present);
    if (same(value, present)) return true;
    return applyProposal(project, { source: { case: 'workflow', value }, successors }, version);
  });
  lastChange = applied.catch(() => undefined);
  return applied;
}

export interface DryRun {
  effects: Effect[];
  moreEffects: boolean;
}

const LOOKS: Record<string, MarkStyle> = {
  round: { icon: IconRobot, tone: 'live' },
  merge: { icon: IconGitMerge, tone: 'special' },
  completion: { icon: IconCircleCheck, tone: 'good' },
};

export function DryRunList({ effects, moreEffects }: DryRun) {
  return (
    <ul className={classes.effects} aria-label="Dry run" tabIndex={0}>
      {effects.map(({ card, title, kind, message }, index) => (
        <li key={index}>
          <Mark {...(LOOKS[kind] ?? { icon: IconArrowRight })} />
          <div>
            <Text inherit truncate fw={500}>
              {card} <bdi>{title}</bdi>
            </Text>
            <Text inherit c="dimmed">
              {message}
            </Text>
          </div>
        </li>
      ))}
      {moreEffects && <li>The dry run stops here; more cards are affected.</li>}
    </ul>
  );
}
