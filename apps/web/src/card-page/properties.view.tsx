import { Group, Input, Stack, Switch, TagsInput, Text, TextInput, Title } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { useId, useState } from 'react';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { type CardChange, moveCard, updateCard } from '../cards/card-commands.js';
import {
  AssigneeField,
  CardsField,
  ColumnField,
  type FieldStyle,
  PriorityField,
  TypeField,
} from '../cards/card-fields.view.js';
import { PullRequestMarks, StackedMark } from '../cards/pull-request-marks.view.js';
import { useCommand } from '../design/command.hook.js';
import { ForgeLink } from '../forge/forge-link.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './card-page.module.css';
import { useCard } from './card.hook.js';

export function Properties() {
  const card = useCard();
  const { workflow, columnOf, is } = useProject();
  const move = useCommand((to: Column) => moveCard(card, to), `${card.key} was not moved`);
  const update = useCommand(
    (change: CardChange) => updateCard(card.key, card.version, change),
    `${card.key} was not changed`,
  );
  const shown = { ...card, ...(update.isPending && update.variables) };
  const readOnly = !is('member');
  const fieldStyle: FieldStyle = {
    variant: 'unstyled',
    size: 'xs',
    className: classes.property,
    readOnly,
  };
  const field = <Name extends keyof CardChange>(name: Name) => ({
    ...fieldStyle,
    value: shown[name],
    onChange: (value: CardChange[Name]) => update.mutate({ [name]: value }),
  });

  return (
    <>
      <Stack component="section" aria-label="Properties" gap={0}>
        <ColumnField
          {...fieldStyle}
          label="Status"
          columns={workflow.columns}
          value={move.isPending ? move.variables.slug : card.column}
          onChange={(slug) => {
            const to = columnOf(slug);
            if (to) move.mutate(to);
          }}
        />
        <TypeField label="Type" {...field('type')} />
        <PriorityField label="Priority" {...field('priority')} />
        <AssigneeField label="Assignee" {...field('assignee')} />
        <CardsField
          {...fieldStyle}
          label="Parent"
          single
          except={card.key}
          value={shown.parent ? [shown.parent] : []}
          onChange={([parent]) => update.mutate({ parent })}
        />
        <CardsField label="Depends on" except={card.key} {...field('dependencies')} />
        <TagsInput
          label="Runner tags"
          placeholder={shown.tags.length === 0 ? 'None' : undefined}
          {...field('tags')}
        />
        <BaseField {...field('baseBranch')} />
        <Toggle label="Express" {...field('express')} />
        <Toggle label="Pre-approved" {...field('preApproved')} readOnly={!is('approver')} />
      </Stack>
      {card.branch && (
        <Stack component="section" gap={6}>
          <Title order={2} fz="sm">
            Branch
          </Title>
          <Text size="xs" c="dimmed" ff="monospace">
            {card.branch}
          </Text>
          <Group gap="2px 12px">
            {card.pullRequest && <PullRequestMarks pull={card.pullRequest} />}
            <StackedMark card={card} />
          </Group>
          <ForgeLink url={card.pullRequest?.url}>Pull request on the forge</ForgeLink>
        </Stack>
      )}
      {card.release && (
        <Stack component="section" gap={6}>
          <Title order={2} fz="sm">
            Release
          </Title>
          <Text size="sm">
            <Link to="/projects/$project/releases" params={{ project: card.project }}>
              {card.release}
            </Link>
          </Text>
        </Stack>
      )}
    </>
  );
}

type BaseProps = FieldStyle & { value?: string; onChange: (value: string) => void };

/** The branch name is sent on Enter or when the field loses the focus, not on every key press. */
function BaseField({ value = '', onChange, ...fieldStyle }: BaseProps) {
  const [typed, setTyped] = useState<string>();
  function send() {
    if (typed !== undefined && typed.trim() !== value) onChange(typed.trim());
    setTyped(undefined);
  }
  return (
    <TextInput
      {...fieldStyle}
      label="Base branch"
      placeholder="The project's"
      spellCheck={false}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={send}
      onKeyDown={({ key }) => {
        if (key === 'Enter') send();
        if (key === 'Escape') setTyped(undefined);
      }}
    />
  );
}

interface ToggleProps {
  label: string;
  value: boolean;
  readOnly?: boolean;
  onChange: (value: boolean) => void;
}

function Toggle({ label, value, readOnly, onChange }: ToggleProps) {
  const id = useId();
  return (
    <div className={classes.property}>
      <Input.Label htmlFor={id}>{label}</Input.Label>
      {readOnly ? (
        <Text size="sm" pl={8}>
          {value ? 'Yes' : 'No'}
        </Text>
      ) : (
        <Switch
          id={id}
          size="xs"
          pl={8}
          checked={value}
          onChange={(event) => onChange(event.target.checked)}
        />
      )}
    </div>
  );
}
