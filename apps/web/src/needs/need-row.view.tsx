import type { Timestamp } from '@bufbuild/protobuf/wkt';
import { Group, Text } from '@mantine/core';
import {
  IconBulb,
  IconEye,
  IconHandStop,
  IconMessageQuestion,
  IconPlayerPause,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { Card, Need } from '#browser-contracts/board/v1/card';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import { ProjectContext, useProjectScope } from '../projects/project.hook.js';
import classes from './needs.module.css';
import { NeedActions } from './need-actions.view.js';

const REVIEWS = [
  'human_review',
  'approval',
  'approver',
  'no_checks',
  'rejected',
  'outside_commit',
  'person',
  'release_person',
];

function kindOf({ question, reason }: Need) {
  if (question?.kind === 'approval') return { icon: IconHandStop, word: 'Approval' };
  if (question) return { icon: IconMessageQuestion, word: 'Question' };
  if (reason === 'suggestion') return { icon: IconBulb, word: 'Suggestion' };
  if (REVIEWS.includes(reason)) return { icon: IconEye, word: 'Review' };
  return { icon: IconPlayerPause, word: 'Stuck' };
}

export function NeedRow({ need, card, since }: { need: Need; card: Card; since?: Timestamp }) {
  const { scope, error } = useProjectScope(card.project);
  const { icon, word } = kindOf(need);
  const params = { project: card.project, card: card.key };
  return (
    <article className={classes.row} aria-label={card.key}>
      <Group gap="2px 12px" c="dimmed" fz="xs">
        <Mark icon={icon} tone="attention">
          {word}
        </Mark>
        <span>{card.key}</span>
        <bdi>{scope?.project.name}</bdi>
        <bdi>{scope?.columnOf(card.column)?.name}</bdi>
        <Text span inherit ml="auto">
          <TimeAgo time={since} />
        </Text>
      </Group>
      <h2 className={classes.title} dir="auto">
        <Link to="/projects/$project/cards/$card" params={params}>
          {card.title}
        </Link>
      </h2>
      {!need.question && (
        <Text size="sm" c="dimmed">
          <Sentence text={need.message} />
        </Text>
      )}
      {scope ? (
        <ProjectContext value={scope}>
          <NeedActions need={need} card={card} />
        </ProjectContext>
      ) : (
        <RefusalNotice error={error} />
      )}
    </article>
  );
}
