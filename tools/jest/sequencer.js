import { createRequire } from 'node:module';

// The package's types are wrong for an import from an ES module.
const Sequencer = createRequire(import.meta.url)('@jest/test-sequencer').default;

/** These files are short, but take a minute or more. */
const LONG_RUNNING = /\/(faults|github-polling|twenty-cards|upgrade|usage-limit)\.slow\.test\.ts$/;

/**
 * A fresh clone has no timings, so Jest starts with the largest files. A long-running file that came last
 * would leave the other worker idle.
 */
export default class LongRunningFirst extends Sequencer {
  /** @param {{ path: string }[]} tests */
  async sort(tests) {
    /** @type {typeof tests} */
    const sorted = await super.sort(tests);
    return [
      ...sorted.filter(({ path }) => LONG_RUNNING.test(path)),
      ...sorted.filter(({ path }) => !LONG_RUNNING.test(path)),
    ];
  }
}
