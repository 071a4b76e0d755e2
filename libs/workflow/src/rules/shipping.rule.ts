import { revisionColumn, withRole } from '../model/columns.js';
import { type Rule, wait, waitTentatively } from '../model/decision.js';
import { releaseJudgeOf, shipmentOf } from '../model/shipment.js';
import { columnHere } from '../model/situation.js';
import { boardMove } from './board-move.js';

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
  // The judge's round is for the rule of reviews to start.
  if (releaseJudgeOf(situation)) return waitTentatively({ reason: 'release', message });
  return wait(
    needs ? 'release_person' : 'release',
    message,
    state === 'deploying' ? 'deploy' : undefined,
  );
};
