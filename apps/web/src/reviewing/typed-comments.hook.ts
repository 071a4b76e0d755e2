import { useCallback } from 'react';
import { readDrafts, useDraft } from '../design/draft.hook.js';

// This file holds comments on a diff or a report that are typed but not yet saved as drafts. They
// are kept in local storage, because a form that scrolls out of view loses its state. Places and
// texts are stored separately, so that a key press does not render the whole diff again.

/** The state of a comment's form. */
export interface TypedComment {
  text: string;
  type: (text: string) => void;
  /** Saves the text as a draft, and closes the form. */
  save: () => Promise<void>;
  close: () => void;
}

/** A comment that has not been sent: a draft, a form for a new one, or a draft that is being edited. */
export interface Unsent {
  key: string;
  draft?: { text: string; remove: () => Promise<unknown> };
  form: TypedComment;
  /** True while the form is open. */
  typing: boolean;
}

interface Draft {
  id: string | number;
  text: string;
}

/** How the comments of a diff, or of a report, are placed and saved. */
export interface CommentKind<Place, Saved extends Draft> {
  /** The name under which the open forms are stored. */
  name: string;
  nameOf: (place: Place) => string;
  create: (card: string, place: Place, text: string) => Promise<unknown>;
  remove: (card: string, draft: Saved) => Promise<unknown>;
  update: (card: string, draft: Saved, text: string) => Promise<unknown>;
}

/** The places at which a form for a new comment is open. */
export function useCommentForms<Place>(
  card: string,
  { name, nameOf }: Pick<CommentKind<Place, Draft>, 'name' | 'nameOf'>,
) {
  const [places, setPlaces] = useDraft<Place[]>(`${name}.${card}`, []);
  const close = useCallback(
    (place: Place) => setPlaces((all) => all.filter((each) => nameOf(each) !== nameOf(place))),
    [setPlaces, nameOf],
  );
  const open = useCallback(
    (place: Place) => {
      close(place);
      setPlaces((all) => [...all, place]);
    },
    [setPlaces, close],
  );
  return { places, open, close };
}

export function useTypedComments<Place, Saved extends Draft>(
  card: string,
  kind: CommentKind<Place, Saved>,
) {
  const forms = useCommentForms(card, kind);
  const [texts, setTexts] = useDraft<[key: string, text: string][]>(
    `${kind.name}.${card}.texts`,
    [],
  );
  const textAt = (key: string) => texts.find(([each]) => each === key)?.[1];
  const without = (all: typeof texts, key: string) => all.filter(([each]) => each !== key);

  function formAt(key: string, send: (text: string) => Promise<unknown>, onClose?: () => void) {
    const text = textAt(key) ?? '';
    function close() {
      setTexts((all) => without(all, key));
      onClose?.();
    }
    const type = (typed: string) => setTexts((all) => [...without(all, key), [key, typed]]);
    return { text, type, close, save: () => send(text).then(close) } satisfies TypedComment;
  }

  function newAt(place: Place): Unsent {
    const key = kind.nameOf(place);
    const create = (text: string) => kind.create(card, place, text);
    return { key, typing: true, form: formAt(key, create, () => forms.close(place)) };
  }
  function ofDraft(draft: Saved): Unsent {
    const key = String(draft.id);
    return {
      key,
      draft: { text: draft.text, remove: () => kind.remove(card, draft) },
      typing: textAt(key) !== undefined,
      form: formAt(key, (text) => kind.update(card, draft, text)),
    };
  }

  return {
    newAt,
    ofDraft,
    /**
     * Returns all that a review would send: these drafts, and each new comment that has any text.
     */
    unsent: (drafts: (Saved & { place: Place })[]) => [
      ...drafts.map((draft) => ({ ...ofDraft(draft), place: draft.place })),
      ...forms.places.map((place) => ({ ...newAt(place), place })).filter(hasText),
    ],
  };
}

export const hasText = ({ form }: Unsent) => form.text.trim() !== '';

/** Saves the typed comments as drafts, so that a review includes them. */
export async function saveTyped(comments: Unsent[]) {
  for (const { form } of comments.filter(hasText)) await form.save();
}

/** Counts the typed comments on both a card's diff and its report. */
export const countTypedComments = (card: string) =>
  readDrafts<[key: string, text: string][]>(`.${card}.texts`)
    .flat()
    .filter(([, text]) => text.trim()).length;
