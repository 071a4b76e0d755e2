import type { MessageInitShape } from '@bufbuild/protobuf';
import { type ChangeEvent, useState } from 'react';
import { type Project, ProjectSchema } from '#browser-contracts/board/v1/project';
import { maskOf, projects } from '../api/clients.js';
import { isStale } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import { useTabDraft } from '../design/draft.hook.js';
import {
  type Edits,
  editsAfter,
  editsAfterSaving,
  fieldsOf,
  mineIn,
  overtaken,
  same,
} from './edits.js';
import classes from './form.module.css';

export interface FormOptions<Stored, Values> {
  /** Under which this tab keeps what is not saved yet. */
  name: string;
  labels: Record<keyof Values, string>;
  /** As the page has last read it. */
  stored: Stored;
  /** What the fields show of it. A number is shown as text, so that it stays as it is typed. */
  valuesOf: (stored: Stored) => Values;
  read: () => Promise<Stored>;
  /**
   * Saves the changed fields against the version of `present`, and returns what is stored then.
   * It returns nothing if the person was asked something, and cancelled.
   */
  write: (change: Partial<Values>, present: Stored) => Promise<Stored | undefined>;
  /** Each says what is wrong with a changed field, if anything is. */
  checks?: { [Field in keyof Values]?: (value: Values[Field]) => string | undefined };
  /** Fields that are never put in the browser's storage. */
  secrets?: (keyof Values)[];
}

export type SettingsForm<Values extends object> = ReturnType<
  typeof useSettingsForm<unknown, Values>
>;

/** A stale version means that somebody saved between the read and the write, which is rare. */
const MOST_TRIES = 3;

/**
 * A form of stored settings. It marks what is not saved, and sends only that. If somebody else has
 * changed one of the same fields, it saves nothing until the person has chosen between the two.
 */
export function useSettingsForm<Stored, Values extends object>(
  options: FormOptions<Stored, Values>,
) {
  type Field = keyof Values;
  type FieldOf<Type> = { [Each in Field]: Values[Each] extends Type ? Each : never }[Field];
  const { labels, valuesOf, read, write, checks, secrets = [] } = options;
  const saved = valuesOf(options.stored);
  const [kept, setKept] = useTabDraft<Edits<Values>>(options.name);
  const [unkept, setUnkept] = useState<Edits<Values>>({});
  const edits: Edits<Values> = { ...kept, ...unkept };

  function setEdits(next: (edits: Edits<Values>) => Edits<Values>) {
    const only = (all: Edits<Values>, secret: boolean) =>
      Object.entries(all).filter(([field]) => secrets.includes(field as Field) === secret);
    setUnkept((now) => Object.fromEntries(only(next(now), true)) as Edits<Values>);
    setKept((now) => {
      const entries = only(next(now ?? {}), false);
      return entries.length > 0 ? (Object.fromEntries(entries) as Edits<Values>) : null;
    });
  }

  const unsaved = fieldsOf(labels).filter(
    (field) => edits[field] && !same(edits[field].mine, saved[field]),
  );
  const values: Values = { ...saved, ...mineIn(edits) };
  const problemOf = (field: Field) =>
    unsaved.includes(field) ? checks?.[field]?.(values[field]) : undefined;
  const wrong = unsaved.filter(problemOf);

  const command = useCommand(async (sent: Edits<Values>) => {
    for (let tries = 1; ; tries++) {
      const present = await read();
      // The page is read again after any command, and then shows the collision.
      if (overtaken(sent, valuesOf(present)).length > 0) return undefined;
      try {
        return await write(mineIn(sent), present);
      } catch (error) {
        if (!isStale(error) || tries === MOST_TRIES) throw error;
      }
    }
  });
  const collisions = command.isPending ? [] : overtaken(edits, saved);

  /** False if nothing was saved. The form then says why. */
  async function send(sent: Edits<Values>) {
    const stored = wrong.length === 0 && (await command.mutateAsync(sent).catch(() => undefined));
    if (stored) setEdits((now) => editsAfterSaving(now, sent, valuesOf(stored)));
    return Boolean(stored);
  }
  function change(more: Partial<Values>) {
    setEdits((now) => editsAfter(now, more, saved));
    if (command.isSuccess) command.reset();
  }
  const set = (field: Field, value: unknown) => change({ [field]: value } as Partial<Values>);
  const dress = (field: Field) => ({
    label: labels[field],
    classNames: { label: unsaved.includes(field) ? classes.unsaved : undefined },
    error: problemOf(field),
  });

  return {
    values,
    change,
    wrong: wrong.map((field) => labels[field]),
    /** Nothing can be saved until the person has mended a field, or settled a collision. */
    blocked: wrong.length + collisions.length > 0,
    unsaved: unsaved.map((field) => labels[field]),
    collisions: collisions.map((field) => ({ label: labels[field], theirs: saved[field] })),
    pending: command.isPending,
    error: command.error,
    justSaved: command.data !== undefined && unsaved.length === 0,
    save: () => send(edits),
    discard() {
      setEdits(() => ({}));
      command.reset();
    },
    keepTheirs() {
      for (const field of collisions) set(field, saved[field]);
    },
    replaceTheirs() {
      const seen = collisions.map((field) => [field, { mine: values[field], base: saved[field] }]);
      return send({ ...edits, ...(Object.fromEntries(seen) as Edits<Values>) });
    },

    // Props for a control: its label, its mark and its problem, and by its kind also its value.
    dress,
    field: <Each extends Field>(field: Each) => ({
      ...dress(field),
      value: values[field],
      onChange: (value: Values[Each] | null) => set(field, value ?? undefined),
    }),
    text: (field: FieldOf<string>) => ({
      ...dress(field),
      value: values[field] as string,
      onChange: ({ target }: { target: { value: string } }) => set(field, target.value),
    }),
    toggle: (field: FieldOf<boolean>) => ({
      ...dress(field),
      checked: values[field] as boolean,
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => set(field, target.checked),
    }),
  };
}

/** For fields that serve both a settings form, which marks them, and a form for something new. */
export type Dressing<Field extends string> = (
  field: Field,
) => Omit<ReturnType<SettingsForm<Record<Field, unknown>>['dress']>, 'label'>;

/** Where a settings form reads and writes, if its fields are settings of the project itself. */
export function inProject<Values>(
  stored: Project,
  settingsOf: (change: Partial<Values>, present: Project) => MessageInitShape<typeof ProjectSchema>,
) {
  const project = stored.key;
  return {
    stored,
    read: () => projects.getProject({ project }),
    write(change: Partial<Values>, present: Project) {
      const settings = settingsOf(change, present);
      const updateMask = maskOf(ProjectSchema, settings);
      return projects.updateProject({ project, settings, updateMask, version: present.version });
    },
  };
}
