import { Checkbox, NumberInput, Select, Stack, Switch, TagsInput, TextInput } from '@mantine/core';
import type { KeyboardEvent } from 'react';
import type { Role } from '../../login/caller.context.js';
import { useProject } from '../../projects/project.context.js';
import { usePart, useTypedPart } from './part.hook.js';
import type { Part } from './part.js';
import { KeptChoice, Problems } from './problems.view.js';
import { problemsOf } from './refused.js';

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
function useLine<Value>({ part, draft, takes = 'owner', ...dress }: Typed<Value>) {
  const { is } = useProject();
  const line = useTypedPart(draft, part);
  async function save() {
    const outcome = await line.save();
    if (outcome === 'refused' || outcome === 'cancelled') line.revert();
  }
  // Only the button replaces another's change, never a stray click elsewhere.
  const leave = () => line.edited && !line.pending && !line.collided && void save();
  const choice = line.edited && (
    <KeptChoice collided={line.collided} onDiscard={line.discard} onSave={() => void save()} />
  );
  return {
    line,
    refusal: <Problems problems={problemsOf(line.error)} remedy={choice} />,
    input: {
      ...dress,
      readOnly: !is(takes),
      onBlur: leave,
      onKeyDown({ key }: KeyboardEvent) {
        if (key === 'Enter') leave();
        if (key === 'Escape') line.discard();
      },
    },
  };
}

export function TextField(props: Typed<string>) {
  const { line, input, refusal } = useLine(props);
  return (
    <Stack gap={6}>
      <TextInput
        {...input}
        dir="auto"
        value={line.value ?? ''}
        onChange={(event) => line.type(event.target.value)}
      />
      {refusal}
    </Stack>
  );
}

/** A whole number from 1, or nothing. */
export const COUNT = {
  allowDecimal: false,
  allowNegative: false,
  hideControls: true,
  maxLength: 7,
};
export const countOf = (typed: number | string) => (typed === '' ? undefined : Number(typed));

export function CountField(props: Typed<number>) {
  const { line, input, refusal } = useLine(props);
  const type = (count?: number) => count !== line.value && line.type(count);
  return (
    <Stack gap={6}>
      <NumberInput
        {...input}
        {...COUNT}
        value={line.value ?? ''}
        onChange={(typed) => type(countOf(typed))}
      />
      {refusal}
    </Stack>
  );
}
