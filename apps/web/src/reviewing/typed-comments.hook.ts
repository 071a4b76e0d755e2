import { useCallback } from 'react';
import { readDrafts, useDraft } from '../design/draft.hook.js';

// Comments on a diff or a report that are typed, and not saved as drafts yet. They are kept in
// storage, since a form that scrolls out of view loses its state. Places and texts are kept apart,
// so that a key press does not draw the whole diff again.

/** What a form holds. */
export interface TypedComment {
  text: string;
  type: (text: string) => void;
  /** Saves it as a draft, and closes the form. */
  save: () => Promise<void>;
  close: () => void;
}

interface Draft {
  id: string | number;
  text: string;
}

/** How the comments of a diff, or of a report, are placed and saved. */
export interface CommentKind<Place, Saved extends Draft> {
  /** Under which its forms are kept. */
  name: string;
  nameOf: (place: Place) => string;
  create: (card: string, place: Place, text: string) => Promise<unknown>;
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
  const newAt = (place: Place) =>
    formAt(
      kind.nameOf(place),
      (text) => kind.create(card, place, text),
      () => forms.close(place),
    );
  const editOf = (draft: Saved) => formAt(`${draft.id}`, (text) => kind.update(card, draft, text));

  return {
    newAt,
    editOf,
    isEdited: (draft: Saved) => textAt(`${draft.id}`) !== undefined,
    /** All that a review would send. Each has `save` if a form holds something newer than its draft. */
    unsent: (drafts: (Saved & { place: Place })[]): Unsent<Place>[] => [
      ...drafts.map((draft) => {
        const edit = editOf(draft);
        return {
          key: `${draft.id}`,
          place: draft.place,
          ...(edit.text.trim() ? edit : { text: draft.text }),
        };
      }),
      ...forms.places
        .map((place) => ({ key: kind.nameOf(place), place, ...newAt(place) }))
        .filter(({ text }) => text.trim()),
    ],
  };
}

/** On a card's diff and its report together. */
export const countTypedComments = (card: string) =>
  readDrafts<[key: string, text: string][]>(`.${card}.texts`)
    .flat()
    .filter(([, text]) => text.trim()).length;

export interface Unsent<Place>
  extends Pick<TypedComment, 'text'>, Partial<Pick<TypedComment, 'save'>> {
  key: string;
  place: Place;
}
