import { Divider, Group, Stack, Text, Title } from '@mantine/core';
import { IconPoint } from '@tabler/icons-react';
import type { Ref } from 'react';
import { criteriaOf } from '../cards/card-fields.view.js';
import { CardLink } from '../cards/card-marks.view.js';
import { History } from '../conversation/history.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Sentence } from '../design/sentence.view.js';
import classes from './card-page.module.css';
import { useCard } from './card.hook.js';
import { Editable } from './editable.view.js';
import { Family } from './family.view.js';
import { SavedWorkList } from './saved-work.view.js';

export function OverviewPage({ ref }: { ref: Ref<HTMLDivElement> }) {
  const { key, description, criteria, filedFrom } = useCard();
  return (
    <div ref={ref} className={classes.overview} tabIndex={0}>
      <Stack gap={20}>
        <Editable
          name="description"
          text={description}
          changeOf={(text) => ({ description: text })}
        >
          {description ? <Markdown text={description} /> : <Text c="dimmed">No description.</Text>}
        </Editable>
        <Editable
          name="acceptance criteria"
          text={criteria.join('\n')}
          changeOf={(text) => ({ criteria: criteriaOf(text) })}
        >
          <Title order={2} fz="sm" mb={6}>
            Acceptance criteria
          </Title>
          {criteria.length === 0 && (
            <Text size="sm" c="dimmed">
              None. Criteria, one to a line, tell the agent when it is done.
            </Text>
          )}
          <ul>
            {criteria.map((criterion, index) => (
              <Group key={index} component="li" gap={6} align="start" wrap="nowrap" py={1}>
                <IconPoint size={14} color="var(--dim)" style={{ marginTop: 4 }} aria-hidden />
                <bdi>
                  <Sentence text={criterion} />
                </bdi>
              </Group>
            ))}
          </ul>
        </Editable>
        <Family />
        <SavedWorkList />
        {filedFrom && (
          <Text size="sm" c="dimmed">
            Filed by the agent working on{' '}
            <CardLink card={filedFrom} style={{ textDecoration: 'underline' }}>
              {filedFrom}
            </CardLink>
            .
          </Text>
        )}
        <Divider color="var(--line)" />
        <History card={key} />
      </Stack>
    </div>
  );
}
