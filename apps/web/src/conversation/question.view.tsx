import { Button, Code, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconHandStop, IconMessageQuestion } from '@tabler/icons-react';
import type { Question } from '#browser-contracts/board/v1/card';
import { conversations } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { useDraft } from '../design/draft.hook.js';
import { submitProps } from '../design/form.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Notice } from '../design/notice.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';

export const isOpen = ({ answer, withdrawn }: Question) => answer === undefined && !withdrawn;

export function OpenQuestions({ card, questions }: { card: string; questions?: Question[] }) {
  return (
    <SteadyList className={design.stack} items={questions} keyOf={byId}>
      {(question) => <OpenQuestion card={card} question={question} />}
    </SteadyList>
  );
}

export function OpenQuestion({ card, question }: { card: string; question: Question }) {
  const { is } = useProject();
  const approval = question.kind === 'approval';
  const [text, setText, discard] = useDraft(`answer.${question.id}`, '');
  // A refusal is shown as a notification, because the form disappears if somebody else has answered
  // first.
  const send = useCommand(async (reply: { answer?: string; allow?: boolean }) => {
    await conversations.answerQuestion({ card, question: question.id, ...reply });
    discard();
  }, 'Your answer was not taken');
  const submit = () => send.mutate({ answer: text, allow: approval ? false : undefined });
  const label = approval ? 'Reason for denying (optional)' : 'Your answer';

  return (
    <Notice icon={approval ? IconHandStop : IconMessageQuestion} tone="attention">
      <Stack gap={6}>
        <Text size="sm" fw={600}>
          {question.author?.name} {approval ? 'asks for permission' : 'asks'}
        </Text>
        {approval ? <Action text={question.text} /> : <Markdown text={question.text} />}
        {is('member') && (
          <form {...submitProps(submit)}>
            <Group gap={8} pb={4}>
              {approval && (
                <Button disabled={send.isPending} onClick={() => send.mutate({ allow: true })}>
                  Allow
                </Button>
              )}
              {question.options.map((answer, index) => (
                <Button
                  key={index}
                  variant="default"
                  h="auto"
                  mih={30}
                  styles={{ label: { whiteSpace: 'normal' } }}
                  disabled={send.isPending}
                  onClick={() => send.mutate({ answer })}
                >
                  {answer}
                </Button>
              ))}
              <TextInput
                aria-label={label}
                placeholder={label}
                size="xs"
                dir="auto"
                flex="1 1 200px"
                value={text}
                onChange={(event) => setText(event.target.value)}
              />
              <Button
                type="submit"
                variant={approval ? 'default' : 'filled'}
                disabled={send.isPending || (!approval && !text.trim())}
              >
                {approval ? 'Deny' : 'Answer'}
              </Button>
            </Group>
          </form>
        )}
      </Stack>
    </Notice>
  );
}

/** The action is never rendered as Markdown, which could hide a part of what is being allowed. */
function Action({ text }: { text: string }) {
  return (
    <Code block mah={240} tabIndex={0} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {text}
    </Code>
  );
}
