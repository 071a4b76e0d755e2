import { work } from '../api/clients.js';
import { useCard } from '../card-page/card.hook.js';
import { Where } from '../evidence/annotation.view.js';
import { useLineComments } from '../evidence/evidence.hook.js';
import { ReviewDialog } from '../reviewing/review.dialog.js';
import { useTypedComments } from '../reviewing/typed-comments.hook.js';
import { lineComments, ON_LINES } from './line-comment.view.js';

/** Returns the caller's unsent line comments, both saved drafts and those that are only typed. */
export function useOwnDrafts() {
  const { unsent } = useTypedComments(useCard().key, ON_LINES);
  const drafts = useLineComments().comments?.filter(({ sendTime }) => !sendTime);
  return drafts && unsent(drafts.map((draft) => ({ ...draft, place: draft })));
}

const EXPLANATION =
  'This rejects the work. The agent gets your review, and goes on in the same pull request.';
const HINT = "To comment on a line, press its number in the card's diff.";

export function RequestChangesDialog({ onClose }: { onClose: () => void }) {
  const { key: card } = useCard();
  const comments = useOwnDrafts();
  const bare = comments?.length === 0;
  return (
    <ReviewDialog
      {...{ card, comments, onClose }}
      subject="change"
      explanation={bare ? `${EXPLANATION} ${HINT}` : EXPLANATION}
      whereOf={(location) => <Where {...location} />}
      send={(text) => (bare ? work.requestChanges : lineComments.sendLineComments)({ card, text })}
    />
  );
}
