import { Anchor, Group, Stack, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconCheck,
  IconRobot,
  IconThumbDown,
  IconThumbUp,
  IconUser,
  IconX,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { PersonJudgement, Verdict } from '#browser-contracts/review/v1/verdict';
import { useCard } from '../card-page/card.hook.js';
import design from '../design/design.module.css';
import { Mark } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import { FindingView, Where } from './annotation.view.js';
import classes from './evidence.module.css';

function Decided({ by, children }: { by: Verdict | PersonJudgement; children?: ReactNode }) {
  const [Glyph, name] = 'agent' in by ? [IconRobot, by.agent] : [IconUser, by.person];
  const approved = by.decision === 'approve';
  return (
    <Group className={classes.bar} gap="2px 10px">
      <Glyph size={14} color="var(--dim)" aria-hidden />
      <Text span inherit fw={500}>
        {name}
      </Text>
      <Text span size="xs" c="dimmed" flex="1 1 auto">
        in {by.column}, <TimeAgo time={by.time} />
      </Text>
      {children}
      <Mark icon={approved ? IconThumbUp : IconThumbDown} tone={approved ? 'good' : 'bad'}>
        {approved ? 'Approved' : 'Rejected'}
      </Mark>
    </Group>
  );
}

export function JudgementView({ judgement }: { judgement: PersonJudgement }) {
  return (
    <article className={design.panel} aria-label={`Judgement of ${judgement.person}`}>
      <Decided by={judgement} />
    </article>
  );
}

export function VerdictView({ verdict }: { verdict: Verdict }) {
  const { project, key } = useCard();
  const { agent, roundNumber, overturnedBy, summary, criteria, findings } = verdict;
  return (
    <article className={design.panel} aria-label={`Verdict of ${agent}`}>
      <Decided by={verdict}>
        <Anchor
          size="xs"
          renderRoot={(props) => (
            <Link
              {...props}
              to="/projects/$project/cards/$card/transcript"
              params={{ project, card: key }}
              search={{ round: roundNumber, beside: 'evidence' }}
            />
          )}
        >
          Round {roundNumber}
        </Anchor>
        {overturnedBy && (
          <Mark icon={IconArrowBackUp} tone="attention">
            Overturned by {overturnedBy}
          </Mark>
        )}
      </Decided>
      {(summary || criteria.length + findings.length > 0) && (
        <Stack gap={8} p="sm">
          {summary && <Markdown text={summary} />}
          {criteria.map(({ number, criterion, met, reason }) => (
            <Group key={number} gap={8} align="start" wrap="nowrap" fz="sm">
              <Text span inherit w={68} flex="none" mt={2}>
                <Mark icon={met ? IconCheck : IconX} tone={met ? 'good' : 'bad'}>
                  {met ? 'Met' : 'Not met'}
                </Mark>
              </Text>
              <div dir="auto">
                <Sentence text={criterion} />
                <Text size="sm" c="dimmed">
                  <Sentence text={reason} />
                </Text>
              </div>
            </Group>
          ))}
          {findings.map((finding, index) => (
            <FindingView key={index} finding={finding}>
              <Where {...finding} />
            </FindingView>
          ))}
        </Stack>
      )}
    </article>
  );
}
