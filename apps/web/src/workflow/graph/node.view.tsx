import { UnstyledButton, VisuallyHidden } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { type Column, has, playbooksIn } from '#workflow';
import { ColumnMark } from '../../cards/card-marks.view.js';
import { capitalised } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import { summaryOf } from '../columns/column-words.js';
import { nameOf } from '../playbooks/playbook-lenses.js';
import { KindMark, TypesText } from '../playbooks/playbook-list.view.js';
import { useOpenPlaybook } from '../playbooks/playbook.dialog.js';
import { useWorkflow } from '../workflow.hook.js';
import type { Arrow, ArrowKind } from './arrows.js';
import classes from './graph.module.css';

export const ARROW_WORDS: Record<ArrowKind, string> = {
  playbook: 'Playbook',
  rejection: 'Rejection',
  hop: 'Hop',
  move: 'Other allowed move',
};

interface Props {
  column: Column;
  leaving: Arrow[];
  /** True if most columns allow a move to this one. */
  common: boolean;
}

/** Shows a column and its playbooks, and describes its outgoing arrows for screen readers. */
export function Node({ column, leaving, common }: Props) {
  const { project } = useProject();
  const workflow = useWorkflow();
  const open = useOpenPlaybook();
  const starting = workflow.playbooks.filter(({ from }) => from === column.slug);
  const hops = leaving.flatMap((arrow) => arrow.hops).map((hop) => hop.replace('_', ' '));
  const agents = playbooksIn(workflow, column).length > 0;
  const facts = [
    summaryOf(workflow, column),
    hops.length > 0 && `Hops: ${hops.map(capitalised).join(', ')}`,
    common && 'Open to most columns',
    column.moves.length === 0 && 'Any move',
  ];
  return (
    <div
      className={classes.node}
      data-agents={agents || undefined}
      data-deferred={has(column, 'deferred') || undefined}
    >
      <div className={classes.head}>
        <ColumnMark slug={column.slug} />
        <Link
          to="/projects/$project/settings/workflow"
          params={{ project: project.key }}
          search={{ column: column.slug }}
          className={classes.name}
          dir="auto"
        >
          {column.name}
        </Link>
        <span className={classes.facts}>{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <VisuallyHidden>
        {leaving.map(({ kind, to }) => `${ARROW_WORDS[kind]} to ${workflow.columns[to]?.name}. `)}
      </VisuallyHidden>
      {starting.length > 0 && (
        <div className={classes.playbooks}>
          {starting.map((playbook) => {
            const name = nameOf(workflow, playbook);
            const twin = starting.some(
              (other) => other !== playbook && other.agent === playbook.agent,
            );
            return (
              <UnstyledButton
                key={name}
                className={classes.playbook}
                title={playbook.types.join(', ') || 'every type'}
                onClick={() => open({ name, playbook })}
              >
                <KindMark kind={playbook.kind} /> {playbook.agent}
                {twin && <TypesText playbook={playbook} />}
              </UnstyledButton>
            );
          })}
        </div>
      )}
    </div>
  );
}
