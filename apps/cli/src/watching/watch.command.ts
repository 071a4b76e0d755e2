import type { Command } from 'commander';
import type { Outcome } from '../cards/standing.js';
import { wantsJson } from '../terminal/output.js';
import type { WatchOptions } from './card-watch.js';

/** 1 is a refusal, as in every command. */
const EXIT_CODES: Record<Outcome, number> = { done: 0, needs_person: 2, archived: 3 };

export function addWatchCommand(group: Command): void {
  group
    .command('watch <card>')
    .description("follow a card's moves, what it waits for and its transcript, until it is done")
    .option('--wait', 'also end when it needs a person; exits 0 done, 2 needs a person, 3 archived')
    .option('--no-transcript', 'leave out what the agents say and do')
    .action(async (card: string, options: WatchOptions) => {
      const { CardWatch } = await import('./card-watch.js');
      const { JsonWatch, TextWatch } = await import('./watch.view.js');
      const view = wantsJson() ? new JsonWatch() : new TextWatch();
      const outcome = await new CardWatch(view, options).run(card);
      if (outcome) process.exitCode = EXIT_CODES[outcome];
    });
}
