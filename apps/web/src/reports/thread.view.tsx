import { Button, Group, Text } from '@mantine/core';
import { IconCheck, IconClock, IconPencil, IconUnlink } from '@tabler/icons-react';
import type { ReportComment } from '#browser-contracts/review/v1/report';
import { useCommand } from '../api/command.hook.js';
import { useCard } from '../card-page/card.context.js';
import { useDraft } from '../design/draft.hook.js';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { useProject } from '../projects/project.context.js';
import { CommentForm } from './comment.form.js';
import { reportComments } from './report.client.js';
import classes from './report.module.css';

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
  const [editing, setEditing] = useDraft<number | null>(
    `report-thread.${card}.${comments[0]?.thread}`,
    null,
  );
  const reopen = useCommand(async (id: number) => {
    setEditing((await reportComments.reopenReportComment({ card, id })).id);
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
      {comments.map(({ id, author, state, text, reply, replier }) => (
        <div key={id} className={classes.remark}>
          <Group gap={6} justify="space-between">
            <Text span inherit fw={600}>
              <bdi>{author}</bdi>
            </Text>
            <StateMark state={state} />
          </Group>
          {editing === id && state === 'draft' ? (
            <CommentForm
              name={`report-comment.${id}`}
              text={text}
              save={(changed) => reportComments.updateReportComment({ card, id, text: changed })}
              onClose={() => setEditing(null)}
            />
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
          {state === 'draft' && editing !== id && (
            <Group gap={6}>
              <Button {...quiet} onClick={() => setEditing(id)}>
                Edit
              </Button>
              <Button {...quiet} loading={remove.isPending} onClick={() => remove.mutate(id)}>
                Delete
              </Button>
            </Group>
          )}
        </div>
      ))}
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

function StateMark({ state }: { state: string }) {
  if (state === 'sent') return <Mark icon={IconClock}>Awaits a reply</Mark>;
  return state === 'draft' ? (
    <Mark icon={IconPencil} tone="attention">
      Draft
    </Mark>
  ) : (
    <Mark icon={IconCheck} tone="good">
      Resolved
    </Mark>
  );
}
