import { Group, Text } from '@mantine/core';
import {
  IconArchive,
  IconCircleCheck,
  IconEye,
  IconHourglass,
  IconPlayerPause,
  IconRobot,
} from '@tabler/icons-react';
import { isAtWork, PhaseMark, purposeOf } from '../cards/round.view.js';
import { isOpen, OpenQuestions } from '../conversation/question.view.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Duration, TimeAgo } from '../design/time.view.js';
import { useCard } from './card.hook.js';

/** Says what is happening to the card, or why nothing is. */
export function StatusNotice() {
  const card = useCard();
  const { key, archived, waiting, parking, round, closeTime, pullRequest, questions } = card;
  if (archived) return <Notice icon={IconArchive}>This card is archived.</Notice>;

  const open = questions.filter(isOpen);
  if (open.length > 0) return <OpenQuestions card={key} questions={open} />;
  if (waiting) {
    const unparked = card.needs ? IconEye : IconHourglass;
    return (
      <Notice icon={parking ? IconPlayerPause : unparked} tone={card.needs ? 'attention' : 'plain'}>
        <Sentence text={waiting.message} />
      </Notice>
    );
  }
  if (round && isAtWork(round)) {
    const phase = (
      <Group gap="xs">
        <PhaseMark round={round} />
        <Text span size="xs" c="dimmed">
          <Duration start={round.startTime} />
        </Text>
      </Group>
    );
    return (
      <Notice icon={IconRobot} tone="live" remedy={phase}>
        {purposeOf(round)} by {round.agent}
      </Notice>
    );
  }
  if (!closeTime) return null;
  return (
    <Notice icon={IconCircleCheck} tone="good">
      {pullRequest?.state === 'merged' ? 'Merged and closed' : 'Closed'}{' '}
      <TimeAgo time={closeTime} />.
    </Notice>
  );
}
