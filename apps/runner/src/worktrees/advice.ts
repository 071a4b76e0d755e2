import { contains } from '#git';
import { listPaths } from '../checkouts/change.js';
import type { Advice } from '../holder-protocol.js';
import type { Objection } from '../repositories/held-back.js';
import type { WorktreeContext } from './context.js';
import { objectionsToFinishing } from './delivery.js';
import { objectionsTo } from './publisher.js';
import { reconcile } from './reconcile.js';
import { takeSnapshot } from './snapshot.js';

/** What an agent should know before it finishes. `refused` is the objection to its last push. */
export async function adviceBeforeFinish(
  context: WorktreeContext,
  refused?: Objection,
): Promise<Advice[]> {
  const { metadata } = context;
  const snapshot = await takeSnapshot(context);
  const { commit } = await reconcile(context, snapshot, true);
  const objections = [
    ...objectionsToFinishing(snapshot),
    ...(await objectionsTo(context, commit)),
    ...(refused ? [refused] : []),
  ];
  const advice = new Map(
    objections.map(({ problem, fix }) => [fix, `${problem}. You have to ${fix}.`]),
  );

  if (snapshot.uncommitted.length > 0) {
    advice.set(
      'uncommitted',
      `You have uncommitted changes to ${listPaths(snapshot.uncommitted)}. Commit those that belong to your change, and delete or undo the rest. What you leave is committed for you.`,
    );
  }
  const { position, head, branchHead } = snapshot;
  if (position === 'elsewhere' && !(await contains(context.staging.git, head, branchHead))) {
    advice.set(
      'elsewhere',
      `You are not on ${metadata.read().branch}, and lack some of its commits. The files that you have now are what is pushed, so switch back unless you mean to drop those commits.`,
    );
  }
  const leftOut = metadata.leftOut;
  if (leftOut.length > 0) {
    advice.set(
      'left out',
      `Your commits have files that set-up or git itself changed, and not you: ${listPaths(leftOut)}. They are left out of what is pushed. If one does belong to your change, name it in \`keep\`.`,
    );
  }
  if (snapshot.inStores.length > 0) {
    advice.set(
      'in stores',
      `These files lie in a folder that set-up made, and are left out with it: ${listPaths(snapshot.inStores)}. If one does belong to your change, name it in \`keep\`.`,
    );
  }
  return [...advice].map(([topic, text]) => ({ topic, text }));
}
