import { timestampDate } from '@bufbuild/protobuf/wkt';
import { Box, Code, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconBan, IconCheck, IconQuestionMark } from '@tabler/icons-react';
import { useState } from 'react';
import type { AuditEntry } from '#browser-contracts/gateway/v1/audit';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import rows from '../design/rows.module.css';
import { Sentence } from '../design/sentence.view.js';
import { capitalised } from '../design/words.js';

const UNKNOWN: MarkStyle = { icon: IconQuestionMark, tone: 'attention' };
const LOOKS: Record<string, MarkStyle> = {
  done: { icon: IconCheck },
  refused: { icon: IconBan, tone: 'bad' },
};

const KINDS: Record<string, string> = {
  key: 'Key ',
  round: 'Agent on ',
  runner: 'Runner ',
  nobody: 'Not signed in',
};
const CHANNELS: Record<string, string> = {
  tool: 'with a tool',
  telegram: 'in Telegram',
  operator: 'on the server',
};

/** Turns "CardService/MoveCard" into "Move card". */
const wordsOf = (action: string) =>
  capitalised(
    action
      .replace(/.*\//, '')
      .replace(/\B(?=[A-Z])/g, ' ')
      .toLowerCase(),
  );

export function EntryRow({ entry }: { entry: AuditEntry }) {
  const { time, actorKind, actorName, actorId, via, action, outcome, result } = entry;
  const [open, setOpen] = useState(false);
  return (
    <li>
      <Text size="xs" c="dimmed" w={150}>
        {time && timestampDate(time).toLocaleString()}
      </Text>
      <Box flex="1 1 160px">
        {KINDS[actorKind]}
        <bdi>{actorName}</bdi>{' '}
        <Text span inherit c="dimmed">
          {CHANNELS[via]}
        </Text>
      </Box>
      <Box flex="2 1 220px">
        <UnstyledButton className={rows.opener} aria-expanded={open} onClick={() => setOpen(!open)}>
          {wordsOf(action)}
        </UnstyledButton>{' '}
        <Text span inherit c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          <bdi>{entry.target}</bdi>
        </Text>
      </Box>
      <Text inherit w={90} truncate>
        {entry.card || entry.project}
      </Text>
      <Box w={90} display="flex">
        <Mark {...(LOOKS[outcome] ?? UNKNOWN)}>{capitalised(outcome)}</Mark>
      </Box>
      {open && (
        <Stack gap={6} w="100%" pb={6} pos="relative">
          <Text size="xs" c="dimmed">
            {action}
            {actorId && `, by ${actorKind} ${actorId}`}
            {entry.address && `, from ${entry.address}`}
          </Text>
          {result && (
            <div>
              <Sentence text={outcome === 'done' ? `The result has the id ${result}.` : result} />
            </div>
          )}
          <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {JSON.stringify(JSON.parse(entry.request), null, 2)}
          </Code>
        </Stack>
      )}
    </li>
  );
}
