/** The fields that a person has changed. `base` is the value that they saw beforehand. */
export type Edits<Values> = {
  [Field in keyof Values]?: { mine: Values[Field]; base: Values[Field] };
};

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export const fieldsOf = <Some extends object>(some: Some) => Object.keys(some) as (keyof Some)[];

export function mineIn<Values>(edits: Edits<Values>) {
  const entries = fieldsOf(edits).map((field) => [field, edits[field]?.mine]);
  return Object.fromEntries(entries) as Partial<Values>;
}

/** Adds a change. A field that is set back to its saved value no longer counts as edited. */
export function editsAfter<Values>(edits: Edits<Values>, change: Partial<Values>, saved: Values) {
  const next = { ...edits };
  for (const field of fieldsOf(change)) {
    const { base } = edits[field] ?? { base: saved[field] };
    next[field] = { mine: change[field] as Values[keyof Values], base };
  }
  const differing = fieldsOf(next).filter((field) => !same(next[field]?.mine, saved[field]));
  return Object.fromEntries(differing.map((field) => [field, next[field]])) as Edits<Values>;
}

/** Keeps what was typed while a save was in flight, rebased so as not to collide with it. */
export function editsAfterSaving<Values>(edits: Edits<Values>, sent: Edits<Values>, saved: Values) {
  const next: Edits<Values> = {};
  for (const field of fieldsOf(edits)) {
    const [edit, was] = [edits[field], sent[field]];
    if (!edit || !was) next[field] = edit;
    else if (!same(edit.mine, was.mine)) next[field] = { mine: edit.mine, base: saved[field] };
  }
  return next;
}

/** Returns the edited fields that somebody else has meanwhile changed to a different value. */
export function collidingFields<Values>(edits: Edits<Values>, present: Values) {
  return fieldsOf(edits).filter((field) => {
    const edit = edits[field];
    return edit && !same(present[field], edit.base) && !same(present[field], edit.mine);
  });
}
