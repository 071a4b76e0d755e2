import { agentsOutlive } from './agents-outlive.js';
import { mergedAsJudged } from './merged-as-judged.js';
import { noSilentWaiting } from './no-silent-waiting.js';
import { noWorkDeleted } from './no-work-deleted.js';
import { nothingLeftOver } from './nothing-left-over.js';
import { nothingLost } from './nothing-lost.js';
import { oneOwner } from './one-owner.js';
import { sandboxHolds } from './sandbox-holds.js';

/** Each takes the evidence, and yields a sentence for each violation. */
const PROMISES = {
  nothingLost,
  oneOwner,
  agentsOutlive,
  mergedAsJudged,
  noSilentWaiting,
  noWorkDeleted,
  sandboxHolds,
  nothingLeftOver,
};

export function check(evidence) {
  return Object.entries(PROMISES).flatMap(([promise, violations]) =>
    [...violations(evidence)].map((sentence) => ({ promise, sentence })),
  );
}
