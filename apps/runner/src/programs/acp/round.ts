import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { endOf, lastLineOf, outcome, STOPPED, SUMMARY_BYTES } from '../../outcomes.js';
import { ProcessTree } from '../../processes/process-tree.js';
import { whenAborted } from '../../signals.js';
import { AcpConversation } from './conversation.js';
import type { AcpProfile } from './session.js';
import { LimitReached } from './usage-limit.js';
import type { Round } from '../program.js';

/** How long an agent whose turn is cancelled has to report its usage. */
const CANCEL_MS = 2000;

/** Runs an agent process through one round, and returns the outcome if the agent has stated none. */
export async function runAcpRound(round: Round, profile: AcpProfile): Promise<Outcome> {
  const { argv, confinement, signal, masker } = round;
  const tree = new ProcessTree(argv, confinement, () => round.report({}));
  let log = '';
  tree.stderr.setEncoding('utf8').on('data', (piece: string) => {
    log = (log + piece).slice(-2 * SUMMARY_BYTES);
  });
  const conversation = new AcpConversation(tree, round, profile);

  const noOutcome = () =>
    outcome(Result.NO_OUTCOME, endOf(masker.mask(conversation.said), SUMMARY_BYTES));
  const conversed = conversation
    .run()
    .then(noOutcome, (error: Error) => failed(profile, error, masker.mask(log)));
  const crashed = tree.exited.then((code) => {
    const said = masker.mask(log);
    const sentence = `${profile.title} exited with ${code}${lastLineOf(said)}; run the card again.`;
    return outcome(Result.FAILED, sentence, said);
  });
  const cancelled = whenAborted(signal).then(async () => {
    conversation.session.cancel();
    await sleep(CANCEL_MS);
    return STOPPED;
  });
  try {
    return await Promise.race([conversed, crashed, cancelled]);
  } finally {
    await tree.end();
  }
}

function failed({ title, notSignedIn }: AcpProfile, error: Error, log: string): Outcome {
  if (error instanceof LimitReached) {
    const sentence = `${title} has reached its usage limit; the round goes on after the reset, or on another account.`;
    return { ...outcome(Result.LIMITED, sentence), ...error.limit };
  }
  if (error instanceof RequestError && error.code === RequestError.authRequired().code) {
    return outcome(Result.FAILED, notSignedIn);
  }
  const { details } = ((error as RequestError).data ?? {}) as { details?: string };
  const cause = (details ?? error.message.replace(/^Internal error: /, '')).replace(/\s+/g, ' ');
  const sentence = `${title} failed (${cause}); check its key, its limits and its connection on the runner, then run the card again.`;
  return outcome(Result.FAILED, sentence, log);
}
