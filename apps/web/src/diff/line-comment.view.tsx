import { IconUser } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type LineComment, LineCommentService } from '#browser-contracts/review/v1/line_comment';
import { clientOf } from '../api/clients.js';
import { useCard } from '../card-page/card.hook.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { TimeAgo } from '../design/time.view.js';
import { AnnotationBox } from '../evidence/annotation.view.js';
import { DraftView } from '../reviewing/draft.view.js';
import { type CommentKind, useTypedComments } from '../reviewing/typed-comments.hook.js';

export const lineComments = clientOf(LineCommentService);

export type LineLocation = Pick<LineComment, 'file' | 'line' | 'side' | 'commit'>;

export const ON_LINES: CommentKind<LineLocation, LineComment> = {
  name: 'line-comments',
  nameOf: ({ commit, side, line, file }) => `${commit} ${side} ${line} ${file}`,
  create: (card, location, text) => lineComments.createLineComment({ card, ...location, text }),
  remove: (card, { id }) => lineComments.deleteLineComment({ card, id }),
  update: (card, { id }, text) => lineComments.updateLineComment({ card, id, text }),
};

export function NewComment({ location, where }: { location: LineLocation; where: ReactNode }) {
  const { newAt } = useTypedComments(useCard().key, ON_LINES);
  return <DraftView comment={newAt(location)} where={where} />;
}

export function CommentView({ comment, where }: { comment: LineComment; where: ReactNode }) {
  const { ofDraft } = useTypedComments(useCard().key, ON_LINES);
  const { author, sendTime, text } = comment;
  if (!sendTime) return <DraftView comment={ofDraft(comment)} where={where} />;
  const head = (
    <>
      <Mark icon={IconUser}>{author}</Mark>
      <TimeAgo time={sendTime} />
      {where}
    </>
  );
  return (
    <AnnotationBox label="Comment" tone="live" head={head}>
      <Markdown text={text} />
    </AnnotationBox>
  );
}
