import { useState } from 'react';
import { useDraft } from '../design/draft.hook.js';

type Typed = Partial<
  Record<
    'name' | 'key' | 'setupCommand' | 'checkCommand' | 'preset' | 'baseBranch' | 'commitAuthor',
    string
  > & {
    autoMerge: boolean;
  }
>;

const BLANK = {
  repository: '',
  chosen: {} as { kind?: string; apiUrl?: string },
  typed: {} as Typed,
};

/** A draft never stores a token, and a URL may have one before its host. */
const withoutCredential = (url: string) => url.replace(/^(\s*https?:\/\/)[^/]*@/i, '$1');

export function useProjectDraft() {
  const [draft, setDraft, discard] = useDraft('new-project', BLANK);
  const [repository, show] = useState(draft.repository);
  const { chosen, typed } = draft;
  return {
    ...{ repository, chosen, typed, discard },
    setRepository: (text: string) => {
      show(text);
      setDraft({ ...draft, repository: withoutCredential(text) });
    },
    choose: (change: typeof chosen) => setDraft({ ...draft, chosen: { ...chosen, ...change } }),
    type: (change: Typed) => setDraft({ ...draft, typed: { ...typed, ...change } }),
  };
}
