import { Button, Fieldset, Group, Stack, Text } from '@mantine/core';
import { IconUsers } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { submitProps } from '../design/form.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './form.module.css';
import type { SettingsForm } from './settings-form.hook.js';

type Form = Omit<
  SettingsForm<Record<string, unknown>>,
  'values' | 'change' | 'decorate' | 'field' | 'text' | 'toggle'
>;

interface Props {
  form: Form;
  label?: string;
  saved?: string;
  /** Set if the form creates something, and so can be saved without any change. */
  fresh?: boolean;
  /**
   * Replaces the form's own refusal notice, for a form that shows its problems beside the fields.
   */
  refusal?: ReactNode;
}

/**
 * The bar ends a form of an owner's settings, and stays visible while there is something to save.
 */
export function SaveBar({ form, label = 'Save', saved = 'Saved.', fresh, refusal }: Props) {
  const owner = useProject().is('owner');
  const changed = form.unsaved.length > 0;
  const bar = useRef<HTMLDivElement>(null);
  // The bar comes up with the first key press, and must not hide the field that is being typed in.
  useEffect(() => {
    const field = document.activeElement?.closest('.mantine-InputWrapper-root');
    if (!changed || !bar.current || !(field instanceof HTMLElement)) return;
    if (field.getBoundingClientRect().bottom <= bar.current.getBoundingClientRect().top) return;
    field.style.scrollMarginBottom = `${bar.current.offsetHeight}px`;
    field.scrollIntoView({ block: 'nearest' });
  }, [changed, form.wrong.length]);
  return (
    <Stack ref={bar} gap="xs" className={classes.foot} data-unsaved={changed || undefined}>
      {refusal ?? <RefusalNotice error={form.error} />}
      {owner && <Collisions form={form} />}
      <Group justify="end" gap="xs">
        <Text size="sm" c={changed ? 'var(--attention)' : 'dimmed'} role="status" flex="1 1 140px">
          {changed && `Not saved: ${form.unsaved.join(', ')}. `}
          {form.wrong.length > 0 && `Correct first: ${form.wrong.join(', ')}.`}
          {!owner && 'Only an owner changes these settings.'}
          {form.justSaved && saved}
        </Text>
        {changed && (
          <Button
            size="sm"
            variant="default"
            disabled={form.pending}
            onClick={() => form.discard()}
          >
            Discard
          </Button>
        )}
        {owner && (
          <Button
            type="submit"
            size="sm"
            disabled={!(changed || fresh) || form.blocked}
            loading={form.pending}
          >
            {label}
          </Button>
        )}
      </Group>
    </Stack>
  );
}

export function Collisions({ form }: { form: Form }) {
  if (form.collisions.length === 0) return null;
  const choice = (
    <Group gap="xs">
      <Button variant="default" onClick={() => form.keepTheirs()}>
        Keep theirs
      </Button>
      <Button
        variant="default"
        disabled={form.wrong.length > 0}
        onClick={() => void form.replaceTheirs()}
      >
        Replace theirs
      </Button>
    </Group>
  );
  return (
    <Notice icon={IconUsers} tone="attention" remedy={choice}>
      Someone else changed this meanwhile, so yours is not saved yet. Theirs is:
      {form.collisions.map(({ label, theirs }) => (
        <div key={label} className={classes.theirs}>
          <b>{label}:</b> <bdi>{wordsOf(theirs)}</bdi>
        </div>
      ))}
    </Notice>
  );
}

function wordsOf(value: unknown) {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return [value].flat().join(', ') || 'none';
}

/** A form whose fields are disabled for everybody but the project's owners. */
export function OwnerForm({ form, children }: { form: Form; children: ReactNode }) {
  const { is } = useProject();
  return (
    <form {...submitProps(form.save)}>
      <Fieldset variant="unstyled" m={0} disabled={!is('owner')}>
        {children}
      </Fieldset>
    </form>
  );
}
