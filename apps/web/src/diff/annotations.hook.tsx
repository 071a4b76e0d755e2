import { IconRobot } from '@tabler/icons-react';
import { type ReactNode, useMemo } from 'react';
import type { Diff, PullRequest } from '#browser-contracts/release/v1/pull_request';
import { Mark } from '../design/mark.view.js';
import { FindingView, OlderMark, Where } from '../evidence/annotation.view.js';
import { useEvidence, useLineComments } from '../evidence/evidence.hook.js';
import { useProject } from '../projects/project.hook.js';
import { useCommentForms } from '../reviewing/typed-comments.hook.js';
import { CommentView, type LineLocation, NewComment, ON_LINES } from './line-comment.view.js';
import type { Commenting } from './line.view.js';
import type { Side } from './patch.js';
import type { Annotation } from './rows.js';

export interface Comparison extends Pick<Diff, 'baseCommit' | 'headCommit' | 'files'> {
  since?: string;
}

/** Returns a location's side of the diff, if any. A line number holds only in its own commit. */
function sideIn(
  { baseCommit, headCommit, since }: Comparison,
  { commit, side = 'new' }: Partial<LineLocation>,
): Side | undefined {
  if (side === 'old') return commit === headCommit && !since ? 'old' : undefined;
  if (commit === headCommit) return 'new';
  return commit === baseCommit ? 'old' : undefined;
}

/** Collects the current findings, the comments on both compared commits, and all own drafts. */
export function useAnnotations({ card, judgedCommit, state }: PullRequest, diff: Comparison) {
  const { evidence, error } = useEvidence();
  const { comments } = useLineComments();
  const { places: forms, open } = useCommentForms(card, ON_LINES);
  const mayComment = useProject().is('member') && (state === 'open' || state === 'draft');

  const annotations = useMemo(() => {
    const isPresent = (commit?: string) => commit === diff.headCommit || commit === judgedCommit;
    const isOnShow = (commit?: string) => isPresent(commit) || (!!commit && commit === diff.since);
    const annotation = (
      id: string,
      location: Partial<LineLocation>,
      draw: (where: ReactNode) => ReactNode,
    ): Annotation => ({
      ...{ id, path: location.file, line: location.line, side: sideIn(diff, location) },
      draw: (onItsLine) =>
        draw(
          <>
            {!onItsLine && <Where {...location} />}
            {!isPresent(location.commit) && <OlderMark commit={location.commit} />}
          </>,
        ),
    });
    const verdicts = evidence?.verdicts.filter(({ commit }) => isPresent(commit)) ?? [];
    const shown = comments?.filter(({ commit, sendTime }) => !sendTime || isOnShow(commit)) ?? [];
    return [
      ...verdicts.flatMap(({ round, agent, commit, findings }) =>
        findings.map((finding, index) =>
          annotation(`${round} ${index}`, { ...finding, commit }, (where) => (
            <FindingView finding={finding}>
              <Mark icon={IconRobot}>{agent}</Mark>
              {where}
            </FindingView>
          )),
        ),
      ),
      ...shown.map((comment) =>
        annotation(comment.id, comment, (where) => <CommentView {...{ comment, where }} />),
      ),
      ...forms.map((location) =>
        annotation(ON_LINES.nameOf(location), location, (where) => (
          <NewComment {...{ location, where }} />
        )),
      ),
    ];
  }, [evidence, comments, forms, diff, judgedCommit]);

  const commenting = useMemo((): Commenting => {
    // In a comparison with an earlier commit, the old side is not the base branch's file, so it
    // takes no comments.
    const sides: Side[] = diff.since ? ['new'] : ['old', 'new'];
    return {
      sides: mayComment ? sides : [],
      begin: ({ path, side, line }) => open({ file: path, side, line, commit: diff.headCommit }),
    };
  }, [diff, mayComment, open]);

  return { annotations, commenting, error };
}
