import { revisionColumn, withRole } from '../model/columns.js';
import { type Rule, wait, waitTentatively } from '../model/decision.js';
import { columnHere } from '../model/situation.js';
import { releaseJudgeOf, shipmentOf } from '../model/work.js';
import { boardMove } from './decisions.js';

/** A merged card follows its release: to Released, or back to an agent if the release was bad. */
export const shipping: Rule = (situation) => {
  const { workflow } = situation;
  const shipment = shipmentOf(situation);
  if (!shipment) return undefined;
  const { state, message, needs } = shipment;

  if (state === 'released') {
    const released = withRole(workflow, 'released');
    const arrived = !released || released === columnHere(situation);
    return arrived ? undefined : boardMove(situation, released, 'release');
  }
  if (state === 'reverted') {
    const revision = revisionColumn(workflow);
    return revision ? boardMove(situation, revision, 'revert') : wait('release_person', message);
  }
  // The wait is tentative, so that the `reviews` rule can start the judge's round.
  if (releaseJudgeOf(situation)) return waitTentatively({ reason: 'release', message });
  return wait(
    needs ? 'release_person' : 'release',
    message,
    state === 'deploying' ? 'deploy' : undefined,
  );
};
