import type { MessageInitShape } from '@bufbuild/protobuf';
import { type ChangeEvent, useState } from 'react';
import { JobEnvironmentSchema } from '#browser-contracts/board/v1/environment';
import { type Project, ProjectSchema } from '#browser-contracts/board/v1/project';
import { maskOf, projects } from '../api/clients.js';
import { isStale } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import { useTabDraft } from '../design/draft.hook.js';
import {
  collidingFields,
  type Edits,
  editsAfter,
  editsAfterSaving,
  fieldsOf,
  mineIn,
  same,
} from './edits.js';
import classes from './form.module.css';

export interface FormOptions<Stored, Values> {
  /** The name under which this tab stores the unsaved edits. */
  name: string;
  labels: Record<keyof Values, string>;
  /** The stored settings, as the page last read them. */
  stored: Stored;
  /** Maps the settings to the fields' values. A number becomes text, so that it stays as typed. */
  valuesOf: (stored: Stored) => Values;
  read: () => Promise<Stored>;
  /**
   * Saves the changed fields against the version of `present`, and returns what is stored then. It
   * returns undefined if the person was asked a question and cancelled.
   */
  write: (change: Partial<Values>, present: Stored) => Promise<Stored | undefined>;
  /** Each check says what is wrong with a changed field, or returns undefined. */
  checks?: { [Field in keyof Values]?: (value: Values[Field]) => string | undefined };
  /** Fields that are never put in the browser's storage. */
  secrets?: (keyof Values)[];
}

export type SettingsForm<Values extends object> = ReturnType<
  typeof useSettingsForm<unknown, Values>
>;

/** Optimistic locking: a save is retried if somebody saved between its read and its write. */
export const MOST_TRIES = 3;

/**
 * Holds a form of stored settings. The form marks unsaved fields, and sends only those. If somebody
 * else has changed one of the same fields, it saves nothing until the person has chosen between the
 * two values.
 */
export function useSettingsForm<Stored, Values extends object>(
  options: FormOptions<Stored, Values>,
) {
  type Field = keyof Values;
  type FieldOf<Type> = { [Each in Field]: Values[Each] extends Type ? Each : never }[Field];
  const { labels, valuesOf, read, write, checks, secrets = [] } = options;
  const saved = valuesOf(options.stored);
  const [storedEdits, setStoredEdits] = useTabDraft<Edits<Values>>(options.name);
  const [secretEdits, setSecretEdits] = useState<Edits<Values>>({});
  const edits: Edits<Values> = { ...storedEdits, ...secretEdits };

  function setEdits(next: (edits: Edits<Values>) => Edits<Values>) {
    const only = (all: Edits<Values>, secret: boolean) =>
      Object.entries(all).filter(([field]) => secrets.includes(field as Field) === secret);
    setSecretEdits((now) => Object.fromEntries(only(next(now), true)) as Edits<Values>);
    setStoredEdits((now) => {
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
      // The page is refetched after every command, and then shows the collision.
      if (collidingFields(sent, valuesOf(present)).length > 0) return undefined;
      try {
        return await write(mineIn(sent), present);
      } catch (error) {
        if (!isStale(error) || tries === MOST_TRIES) throw error;
      }
    }
  });
  const collisions = command.isPending ? [] : collidingFields(edits, saved);

  /** Returns false if nothing was saved. The form then says why. */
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
  const decorate = (field: Field) => ({
    label: labels[field],
    classNames: { label: unsaved.includes(field) ? classes.unsaved : undefined },
    error: problemOf(field),
  });

  return {
    values,
    change,
    wrong: wrong.map((field) => labels[field]),
    /** Nothing can be saved while a field is wrong or a collision is unsettled. */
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

    // `decorate` gives a control its label, its unsaved mark and its error. The others add its
    // value and handler.
    decorate,
    field: <Each extends Field>(field: Each) => ({
      ...decorate(field),
      value: values[field],
      onChange: (value: Values[Each] | null) => set(field, value ?? undefined),
    }),
    text: (field: FieldOf<string>) => ({
      ...decorate(field),
      value: values[field] as string,
      onChange: ({ target }: { target: { value: string } }) => set(field, target.value),
    }),
    toggle: (field: FieldOf<boolean>) => ({
      ...decorate(field),
      checked: values[field] as boolean,
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => set(field, target.checked),
    }),
  };
}

/** A settings form passes this to fields that it shares with a form for something new. */
export type FieldDecorator<Field extends string> = (
  field: Field,
) => Omit<ReturnType<SettingsForm<Record<Field, unknown>>['decorate']>, 'label'>;

/**
 * Returns `stored`, `read` and `write` for a form whose fields are settings of the project itself.
 */
export function projectStorage<Values>(
  stored: Project,
  settingsOf: (change: Partial<Values>, present: Project) => MessageInitShape<typeof ProjectSchema>,
) {
  const project = stored.key;
  return {
    stored,
    read: () => projects.getProject({ project }),
    write(change: Partial<Values>, present: Project) {
      const settings = settingsOf(change, present);
      const { environment = {}, ...own } = settings;
      const inner = maskOf(JobEnvironmentSchema, environment).paths;
      const paths = [
        ...maskOf(ProjectSchema, own).paths,
        ...inner.map((name) => `environment.${name}`),
      ];
      const updateMask = { paths };
      return projects.updateProject({ project, settings, updateMask, version: present.version });
    },
  };
}
