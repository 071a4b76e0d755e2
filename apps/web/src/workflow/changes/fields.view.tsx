import { Checkbox, Select, Stack, Switch, TagsInput, TextInput } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import { type KeyboardEvent, useState } from 'react';
import { CARD_TYPES, type CardType } from '#workflow';
import type { Role } from '../../api/caller.hook.js';
import { Notice } from '../../design/notice.view.js';
import { numberCheck, numberIn, textOf } from '../../design/numbers.js';
import { capitalised } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import classes from '../workflow.module.css';
import { usePart, useTypedPart } from './lens.hook.js';
import { entryOf, type Part } from './lens.js';
import { KeptChoice, Problems } from './problems.view.js';
import { problemsOf, Refused } from './refused.js';

// Controls that change one part of the workflow at once, and show a refusal beneath themselves.

interface Props<Value> {
  part: Part<Value>;
  label: string;
  description?: string;
  placeholder?: string;
  /** The least role that may change it. */
  takes?: Role;
}

export function SwitchField({ part, takes = 'owner', ...dress }: Props<boolean>) {
  const { is } = useProject();
  const { value, set, problems } = usePart(part);
  return (
    <Stack gap={6} role="group" aria-label={dress.label}>
      <Switch
        {...dress}
        disabled={!is(takes)}
        checked={value}
        onChange={(event) => set(event.target.checked)}
      />
      <Problems problems={problems} />
    </Stack>
  );
}

/** In a grid of boxes, where a refusal gets a line of its own after them all. */
export function TickField({ part, label }: Props<boolean>) {
  const { is } = useProject();
  const { value, set, problems } = usePart(part);
  return (
    <>
      <Checkbox
        size="xs"
        label={label}
        disabled={!is('owner')}
        checked={value}
        onChange={(event) => set(event.target.checked)}
      />
      <Problems problems={problems} />
    </>
  );
}

export function SelectField<Value extends string>(
  props: Props<Value | undefined> & { data: { value: Value; label: string }[] },
) {
  const { part, ...dress } = props;
  const { is } = useProject();
  const { value, set, problems } = usePart(part);
  return (
    <Stack gap={6}>
      <Select
        {...dress}
        readOnly={!is('owner')}
        clearable
        clearButtonProps={{ 'aria-label': `Clear ${dress.label}` }}
        allowDeselect={false}
        checkIconPosition="right"
        maxDropdownHeight={420}
        value={value ?? null}
        onChange={(chosen) => set(chosen ?? undefined)}
      />
      <Problems problems={problems} />
    </Stack>
  );
}

export function TagsField({ part, ...dress }: Props<string[] | undefined>) {
  const { is } = useProject();
  const { value = [], set, problems } = usePart(part);
  return (
    <Stack gap={6}>
      <TagsInput
        {...dress}
        readOnly={!is('owner')}
        value={value}
        onChange={(tags) => set(tags.map((tag) => tag.toLowerCase()))}
      />
      <Problems problems={problems} />
    </Stack>
  );
}

type Typed<Value> = Props<Value | undefined> & { draft: string };

/** Applies on Enter and on leaving the field. Escape puts back what was there. */
export function TextField({ part, draft, takes = 'owner', ...dress }: Typed<string>) {
  const { is } = useProject();
  const line = useTypedPart(draft, part);
  const [focused, setFocused] = useState(false);
  async function save() {
    const outcome = await line.save();
    if (outcome === 'refused' || outcome === 'cancelled') line.revert();
  }
  // Only the button replaces another's change, never a stray click elsewhere.
  const leave = () => line.edited && !line.pending && !line.collided && void save();
  const choice = line.edited && (
    <KeptChoice
      label={line.collided ? 'Replace theirs' : line.error ? 'Try again' : 'Save'}
      onDiscard={line.discard}
      onSave={() => void save()}
    />
  );
  // As after a reload in the middle of typing.
  const abandoned = line.edited && !focused && !line.pending && !line.error;
  return (
    <Stack gap={6}>
      <TextInput
        {...dress}
        dir="auto"
        readOnly={!is(takes)}
        value={line.value ?? ''}
        onChange={(event) => line.type(event.target.value)}
        onFocus={() => setFocused(true)}
        onBlur={() => {
          setFocused(false);
          leave();
        }}
        onKeyDown={({ key }: KeyboardEvent) => {
          if (key === 'Enter') leave();
          if (key === 'Escape') line.discard();
        }}
      />
      {abandoned && (
        <Notice icon={IconPencil} tone="attention" remedy={choice}>
          Not saved.
        </Notice>
      )}
      <Problems problems={problemsOf(line.error)} remedy={choice} />
    </Stack>
  );
}

const checkCount = numberCheck({ whole: true, least: 1 });

/** A whole number from 1, or nothing. */
export function CountField({ part, ...props }: Typed<number>) {
  const asText: Part<string | undefined> = {
    read: (workflow) => textOf(part.read(workflow)),
    write(workflow, text = '') {
      const problem = checkCount(text);
      if (problem) throw Refused.because(problem);
      return part.write(workflow, numberIn(text));
    },
  };
  return <TextField {...props} part={asText} />;
}

export function TypesField({ label, part }: { label: string; part: Part<CardType[] | undefined> }) {
  return (
    <div className={classes.ticks} role="group" aria-label={label} data-narrow>
      {CARD_TYPES.map((type) => (
        <TickField key={type} label={capitalised(type)} part={entryOf(part, type)} />
      ))}
    </div>
  );
}
