import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconMessageQuestion } from '@tabler/icons-react';
import type { Question } from '#browser-contracts/board/v1/card';
import { useCommand } from '../api/command.hook.js';
import { conversations } from '../api/rpc.client.js';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { Markdown } from '../design/markdown.view.js';
import { Notice } from '../design/notice.view.js';
import { useProject } from '../projects/project.context.js';
import { useCard } from './card.context.js';

export function OpenQuestion({ question }: { question: Question }) {
  const { key } = useCard();
  const { is } = useProject();
  const [text, setText, discard] = useDraft(`answer.${question.id}`, '');
  // A notification, because the form is gone once somebody else's answer has won.
  const send = useCommand(async (answer: string) => {
    await conversations.answerQuestion({ card: key, question: question.id, answer });
    discard();
  }, 'Your answer was not taken');

  return (
    <Notice icon={IconMessageQuestion} tone="attention">
      <Stack gap={6}>
        <Text size="sm" fw={600}>
          {question.author?.name} asks
        </Text>
        <Markdown text={question.text} />
        {is('member') && (
          <form {...submitting(() => send.mutate(text))}>
            <Group gap={8} pb={4}>
              {question.options.map((option, index) => (
                <Button
                  key={index}
                  variant="default"
                  h="auto"
                  mih={30}
                  styles={{ label: { whiteSpace: 'normal' } }}
                  disabled={send.isPending}
                  onClick={() => send.mutate(option)}
                >
                  {option}
                </Button>
              ))}
              <TextInput
                aria-label="Your answer"
                placeholder="Your answer"
                size="xs"
                flex="1 1 200px"
                value={text}
                onChange={(event) => setText(event.target.value)}
              />
              <Button type="submit" disabled={!text.trim()} loading={send.isPending}>
                Answer
              </Button>
            </Group>
          </form>
        )}
      </Stack>
    </Notice>
  );
}
