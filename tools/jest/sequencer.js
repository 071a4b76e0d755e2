import Sequencer from '@jest/test-sequencer';

/** These files are short, but take a minute or more. */
const LONG_RUNNING = /\/(faults|github-polling|twenty-cards|upgrade|usage-limit)\.slow\.test\.ts$/;

/**
 * A fresh clone has no timings, so Jest starts with the largest files. A long-running file that came last
 * would leave the other worker idle.
 */
export default class LongRunningFirst extends Sequencer {
  /** @param {Parameters<Sequencer['sort']>[0]} tests */
  async sort(tests) {
    const sorted = await super.sort(tests);
    return [
      ...sorted.filter(({ path }) => LONG_RUNNING.test(path)),
      ...sorted.filter(({ path }) => !LONG_RUNNING.test(path)),
    ];
  }
}
