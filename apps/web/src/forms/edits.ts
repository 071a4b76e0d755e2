/** The fields of a form that a person has changed, each with the value that they saw there first. */
export type Edits<Values> = {
  [Field in keyof Values]?: { mine: Values[Field]; base: Values[Field] };
};

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export const fieldsOf = <Some extends object>(some: Some) => Object.keys(some) as (keyof Some)[];

export function mineIn<Values>(edits: Edits<Values>) {
  const entries = fieldsOf(edits).map((field) => [field, edits[field]?.mine]);
  return Object.fromEntries(entries) as Partial<Values>;
}

/** A field that is put back to what is saved is no edit any more. */
export function editsAfter<Values>(edits: Edits<Values>, change: Partial<Values>, saved: Values) {
  const next = { ...edits };
  for (const field of fieldsOf(change)) {
    const { base } = edits[field] ?? { base: saved[field] };
    next[field] = { mine: change[field] as Values[keyof Values], base };
  }
  const differing = fieldsOf(next).filter((field) => !same(next[field]?.mine, saved[field]));
  return Object.fromEntries(differing.map((field) => [field, next[field]])) as Edits<Values>;
}

/** What was typed while a save was on its way stays, and does not collide with that save. */
export function editsAfterSaving<Values>(edits: Edits<Values>, sent: Edits<Values>, saved: Values) {
  const next: Edits<Values> = {};
  for (const field of fieldsOf(edits)) {
    const [edit, was] = [edits[field], sent[field]];
    if (!edit || !was) next[field] = edit;
    else if (!same(edit.mine, was.mine)) next[field] = { mine: edit.mine, base: saved[field] };
  }
  return next;
}

/** The edited fields that somebody else has changed meanwhile, and to something else. */
export function overtaken<Values>(edits: Edits<Values>, present: Values) {
  return fieldsOf(edits).filter((field) => {
    const edit = edits[field];
    return edit && !same(present[field], edit.base) && !same(present[field], edit.mine);
  });
}
