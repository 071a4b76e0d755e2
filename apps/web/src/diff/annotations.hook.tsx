import { IconRobot } from '@tabler/icons-react';
import { type ReactNode, useMemo } from 'react';
import type { Diff, PullRequest } from '#browser-contracts/release/v1/pull_request';
import { Mark } from '../design/mark.view.js';
import { FindingView, OlderMark, Where } from '../evidence/annotation.view.js';
import { useEvidence, useLineComments } from '../evidence/evidence.hook.js';
import { useProject } from '../projects/project.hook.js';
import { useCommentForms } from '../reviewing/typed-comments.hook.js';
import { CommentView, NewComment, ON_LINES, type Spot } from './line-comment.view.js';
import type { Commenting } from './line.view.js';
import type { Side } from './patch.js';
import type { Remark } from './rows.js';

export interface Comparison extends Pick<Diff, 'baseCommit' | 'headCommit' | 'files'> {
  since?: string;
}

/** A line's number holds only in the commit that it was given for. */
function sideIn(
  { baseCommit, headCommit, since }: Comparison,
  { commit, side = 'new' }: Partial<Spot>,
): Side | undefined {
  if (side === 'old') return commit === headCommit && !since ? 'old' : undefined;
  if (commit === headCommit) return 'new';
  return commit === baseCommit ? 'old' : undefined;
}

/** The findings on this work, the comments on either commit on show, and all the reader's drafts. */
export function useRemarks({ card, judgedCommit, state }: PullRequest, diff: Comparison) {
  const { evidence, error } = useEvidence();
  const { comments } = useLineComments();
  const { places: forms, open } = useCommentForms(card, ON_LINES);
  const mayComment = useProject().is('member') && (state === 'open' || state === 'draft');

  const remarks = useMemo(() => {
    const isPresent = (commit?: string) => commit === diff.headCommit || commit === judgedCommit;
    const isOnShow = (commit?: string) => isPresent(commit) || (!!commit && commit === diff.since);
    const remark = (
      id: string,
      spot: Partial<Spot>,
      draw: (where: ReactNode) => ReactNode,
    ): Remark => ({
      ...{ id, path: spot.file, line: spot.line, side: sideIn(diff, spot) },
      draw: (onItsLine) =>
        draw(
          <>
            {!onItsLine && <Where {...spot} />}
            {!isPresent(spot.commit) && <OlderMark commit={spot.commit} />}
          </>,
        ),
    });
    const verdicts = evidence?.verdicts.filter(({ commit }) => isPresent(commit)) ?? [];
    const said = comments?.filter(({ commit, sendTime }) => !sendTime || isOnShow(commit)) ?? [];
    return [
      ...verdicts.flatMap(({ round, agent, commit, findings }) =>
        findings.map((finding, index) =>
          remark(`${round} ${index}`, { ...finding, commit }, (where) => (
            <FindingView finding={finding}>
              <Mark icon={IconRobot}>{agent}</Mark>
              {where}
            </FindingView>
          )),
        ),
      ),
      ...said.map((comment) =>
        remark(comment.id, comment, (where) => <CommentView {...{ comment, where }} />),
      ),
      ...forms.map((spot) =>
        remark(ON_LINES.nameOf(spot), spot, (where) => <NewComment {...{ spot, where }} />),
      ),
    ];
  }, [evidence, comments, forms, diff, judgedCommit]);

  const commenting = useMemo((): Commenting => {
    // The old side of a comparison with an earlier commit is not the file before the change.
    const sides: Side[] = diff.since ? ['new'] : ['old', 'new'];
    return {
      sides: mayComment ? sides : [],
      begin: ({ path, side, line }) => open({ file: path, side, line, commit: diff.headCommit }),
    };
  }, [diff, mayComment, open]);

  return { remarks, commenting, error };
}
