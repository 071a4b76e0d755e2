import { useQuery } from '@connectrpc/connect-query';
import { Button, Modal, Stack, Text } from '@mantine/core';
import { type SyntheticEvent, useState } from 'react';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { isOpen, OpenQuestions } from '../conversation/question.view.js';
import { RefusalNotice } from '../design/notice.view.js';

/** React passes a dialog's events up to the face that opened it, where they would start a drag. */
const keep = (event: SyntheticEvent) => event.stopPropagation();

export function AnswerButton({ card }: { card: string }) {
  const [opened, setOpened] = useState(false);
  return (
    <>
      <Button
        size="compact-xs"
        fz="xs"
        aria-label={`Answer ${card}`}
        onClick={() => setOpened(true)}
      >
        Answer
      </Button>
      <Modal
        opened={opened}
        onClose={() => setOpened(false)}
        title={`${card} is waiting for you`}
        size="lg"
        closeButtonProps={{ 'aria-label': 'Close' }}
        onPointerDown={keep}
        onMouseDown={keep}
        onTouchStart={keep}
        onKeyDown={keep}
      >
        <Questions card={card} />
      </Modal>
    </>
  );
}

function Questions({ card }: { card: string }) {
  const { data, error } = useQuery(CardService.method.getCard, { card });
  const open = data?.questions.filter(isOpen);
  return (
    <Stack gap="sm">
      <RefusalNotice error={error} />
      <OpenQuestions card={card} questions={open} />
      {open?.length === 0 && <Text size="sm">Nothing waits for an answer any more.</Text>}
    </Stack>
  );
}
