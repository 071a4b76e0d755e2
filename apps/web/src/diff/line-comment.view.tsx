import { IconUser } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { LineComment } from '#browser-contracts/review/v1/line_comment';
import { useCard } from '../card-page/card.context.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Ago } from '../design/time.view.js';
import { RemarkBox } from '../evidence/remark.view.js';
import { DraftView } from '../reviewing/draft.view.js';
import { useTypedComments } from '../reviewing/typed-comments.hook.js';
import { ON_LINES, type Spot } from './line-comment.client.js';

export function NewComment({ spot, where }: { spot: Spot; where: ReactNode }) {
  const { newAt } = useTypedComments(useCard().key, ON_LINES);
  return <DraftView comment={newAt(spot)} where={where} />;
}

export function CommentView({ comment, where }: { comment: LineComment; where: ReactNode }) {
  const { ofDraft } = useTypedComments(useCard().key, ON_LINES);
  const { author, sendTime, text } = comment;
  if (!sendTime) return <DraftView comment={ofDraft(comment)} where={where} />;
  const head = (
    <>
      <Mark icon={IconUser}>{author}</Mark>
      <Ago time={sendTime} />
      {where}
    </>
  );
  return (
    <RemarkBox label="Comment" tone="live" head={head}>
      <Markdown text={text} />
    </RemarkBox>
  );
}
