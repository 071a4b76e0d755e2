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
import { useLens, useTypedLens } from './lens.hook.js';
import { entryOf, type Lens } from './lens.js';
import { Problems, UnsavedChoice } from './problems.view.js';
import { problemsOf, Refused } from './refused.js';

// Each of these controls changes one part of the workflow at once, and shows a refusal beneath
// itself.

interface Props<Value> {
  lens: Lens<Value>;
  label: string;
  description?: string;
  placeholder?: string;
  /** The lowest role that may change the value. */
  minimumRole?: Role;
}

export function SwitchField({ lens, minimumRole = 'owner', ...fieldStyle }: Props<boolean>) {
  const { is } = useProject();
  const { value, set, problems } = useLens(lens);
  return (
    <Stack gap={6} role="group" aria-label={fieldStyle.label}>
      <Switch
        {...fieldStyle}
        disabled={!is(minimumRole)}
        checked={value}
        onChange={(event) => set(event.target.checked)}
      />
      <Problems problems={problems} />
    </Stack>
  );
}

/** A checkbox for a grid, in which a refusal gets a line of its own after all the boxes. */
export function TickField({ lens, label }: Props<boolean>) {
  const { is } = useProject();
  const { value, set, problems } = useLens(lens);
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
  const { lens, ...fieldStyle } = props;
  const { is } = useProject();
  const { value, set, problems } = useLens(lens);
  return (
    <Stack gap={6}>
      <Select
        {...fieldStyle}
        readOnly={!is('owner')}
        clearable
        clearButtonProps={{ 'aria-label': `Clear ${fieldStyle.label}` }}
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

export function TagsField({ lens, ...fieldStyle }: Props<string[] | undefined>) {
  const { is } = useProject();
  const { value = [], set, problems } = useLens(lens);
  return (
    <Stack gap={6}>
      <TagsInput
        {...fieldStyle}
        readOnly={!is('owner')}
        value={value}
        onChange={(tags) => set(tags.map((tag) => tag.toLowerCase()))}
      />
      <Problems problems={problems} />
    </Stack>
  );
}

type Typed<Value> = Props<Value | undefined> & { draft: string };

/**
 * The text is applied on Enter and when the field loses the focus. Escape restores the saved value.
 */
export function TextField({ lens, draft, minimumRole = 'owner', ...fieldStyle }: Typed<string>) {
  const { is } = useProject();
  const line = useTypedLens(draft, lens);
  const [focused, setFocused] = useState(false);
  async function save() {
    const outcome = await line.save();
    if (outcome === 'refused' || outcome === 'cancelled') line.revert();
  }
  // Only the button replaces somebody else's change. A stray click elsewhere never does.
  const leave = () => line.edited && !line.pending && !line.collided && void save();
  const choice = line.edited && (
    <UnsavedChoice
      label={line.collided ? 'Replace theirs' : line.error ? 'Try again' : 'Save'}
      onDiscard={line.discard}
      onSave={() => void save()}
    />
  );
  // An edit is abandoned after a reload in the middle of typing, for example.
  const abandoned = line.edited && !focused && !line.pending && !line.error;
  return (
    <Stack gap={6}>
      <TextInput
        {...fieldStyle}
        dir="auto"
        readOnly={!is(minimumRole)}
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

/** The field takes a whole number from 1 up, or stays empty. */
export function CountField({ lens, ...props }: Typed<number>) {
  const asText: Lens<string | undefined> = {
    read: (workflow) => textOf(lens.read(workflow)),
    write(workflow, text = '') {
      const problem = checkCount(text);
      if (problem) throw Refused.because(problem);
      return lens.write(workflow, numberIn(text));
    },
  };
  return <TextField {...props} lens={asText} />;
}

export function TypesField({ label, lens }: { label: string; lens: Lens<CardType[] | undefined> }) {
  return (
    <div className={classes.ticks} role="group" aria-label={label} data-narrow>
      {CARD_TYPES.map((type) => (
        <TickField key={type} label={capitalised(type)} lens={entryOf(lens, type)} />
      ))}
    </div>
  );
}
