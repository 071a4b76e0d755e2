import { Button, Group, Text } from '@mantine/core';
import { IconCheck, IconClock, IconUnlink } from '@tabler/icons-react';
import type { Anchor } from '#anchors';
import type { ReportComment } from '#browser-contracts/review/v1/report';
import { useCard } from '../card-page/card.hook.js';
import { useCommand } from '../design/command.hook.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { useProject } from '../projects/project.hook.js';
import { CommentForm, DraftMark } from '../reviewing/draft.view.js';
import { useTypedComments } from '../reviewing/typed-comments.hook.js';
import classes from './report.module.css';
import { ON_PASSAGES, reportComments } from './reports.js';

const quiet = { size: 'compact-xs', variant: 'default' } as const;

interface Props {
  /** The first comment, and those that reopened it. */
  comments: ReportComment[];
  gone: boolean;
  active: boolean;
  onPoint: () => void;
}

export function Thread({ comments, gone, active, onPoint }: Props) {
  const { key: card, closeTime } = useCard();
  const { is } = useProject();
  const { ofDraft } = useTypedComments(card, ON_PASSAGES);
  const edit = (draft: ReportComment) => ofDraft(draft).form.type(draft.text);
  const reopen = useCommand(async (id: number) => {
    edit(await reportComments.reopenReportComment({ card, id }));
  }, 'The comment was not reopened');
  const remove = useCommand(
    (id: number) => reportComments.deleteReportComment({ card, id }),
    'The draft was not deleted',
  );
  const last = comments.at(-1);
  return (
    <article
      className={classes.note}
      data-active={active || undefined}
      onMouseEnter={onPoint}
      onFocus={onPoint}
    >
      <blockquote dir="auto">{last?.anchor?.quote}</blockquote>
      {gone && (
        <Mark icon={IconUnlink} tone="attention">
          Passage not in this version
        </Mark>
      )}
      {comments.map((comment) => {
        const { id, author, state, text, reply, replier } = comment;
        const editing = state === 'draft' && ofDraft(comment).typing;
        return (
          <div key={id} className={classes.annotation}>
            <Group gap={6} justify="space-between">
              <Text span inherit fw={600}>
                <bdi>{author}</bdi>
              </Text>
              <StateMark state={state} />
            </Group>
            {editing ? (
              <CommentForm label="Your comment" comment={ofDraft(comment).form} fieldRef={reveal} />
            ) : (
              <Markdown text={text} />
            )}
            {reply && (
              <div className={classes.reply}>
                <Text inherit fw={600}>
                  {replier}
                </Text>
                <div dir="auto">{reply}</div>
              </div>
            )}
            {state === 'draft' && !editing && (
              <Group gap={6}>
                <Button {...quiet} onClick={() => edit(comment)}>
                  Edit
                </Button>
                <Button {...quiet} loading={remove.isPending} onClick={() => remove.mutate(id)}>
                  Delete
                </Button>
              </Group>
            )}
          </div>
        );
      })}
      {last?.state === 'resolved' && is('member') && !closeTime && (
        <Group>
          <Button {...quiet} loading={reopen.isPending} onClick={() => reopen.mutate(last.id)}>
            Reopen
          </Button>
        </Group>
      )}
    </article>
  );
}

export function NewThread({ anchor }: { anchor: Anchor }) {
  const { form } = useTypedComments(useCard().key, ON_PASSAGES).newAt(anchor);
  return (
    <div className={classes.note} data-active>
      <blockquote dir="auto">{anchor.quote}</blockquote>
      <CommentForm label="Your comment" comment={form} fieldRef={reveal} />
    </div>
  );
}

/**
 * autoFocus is not used, because it would scroll to the form before the margin has positioned it.
 */
function reveal(field: HTMLTextAreaElement | null) {
  field?.focus({ preventScroll: true });
  requestAnimationFrame(() => field?.form?.scrollIntoView({ block: 'nearest' }));
}

function StateMark({ state }: { state: string }) {
  if (state === 'sent') return <Mark icon={IconClock}>Awaits a reply</Mark>;
  return state === 'draft' ? (
    <DraftMark />
  ) : (
    <Mark icon={IconCheck} tone="good">
      Resolved
    </Mark>
  );
}
