import { once } from 'node:events';
import type { Round } from '#contracts/board/v1/card';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { projectOfCard } from '#rpc';
import { client } from '../api/client.js';
import { unread, wantsJson } from '../terminal/output.js';
import { plural } from '../terminal/text.js';
import { JsonTranscript, TextTranscript, type TranscriptView } from './transcript.view.js';

export interface LogOptions {
  follow?: boolean;
  round?: number;
  check?: string;
}

const isOver = ({ phase }: Round) => ['finished', 'ended', 'failed', 'stopped'].includes(phase);
const getCard = (card: string) => client(CardServiceDefinition).getCard({ card });

export async function printLog(key: string, { follow, round: only, check }: LogOptions) {
  const { key: card, rounds } = await getCard(key);
  const view = wantsJson() ? new JsonTranscript() : new TextTranscript();
  let due = rounds.filter(({ number }) => only === undefined || number === only);
  if (only !== undefined && due.length === 0) {
    const had = plural(rounds.length, 'round');
    throw new Error(`${card} has had ${had} and no round ${only}; leave out --round to see all.`);
  }

  if (check !== undefined) await new JobReader(card, check, view).read();
  else {
    for (let round; (round = due.shift());) {
      view.startRound(round);
      const reader = new JobReader(card, round.id, view);
      if (follow && !isOver(round)) await reader.followRound();
      await reader.read();
      if (follow && only === undefined && !unread.aborted) {
        const shown = round.number;
        due = (await getCard(card)).rounds.filter(({ number }) => number > shown);
      }
    }
  }
  view.end();
}

/** Shows one job's transcript. Each read goes on from where the one before it stopped. */
class JobReader {
  private cursor = '';

  constructor(
    private readonly card: string,
    private readonly job: string,
    private readonly view: TranscriptView,
  ) {}

  async read({ follow = false, signal = unread } = {}): Promise<void> {
    const request = { card: this.card, job: this.job, cursor: this.cursor, follow };
    const responses = client(TranscriptServiceDefinition).readTranscript(request, { signal });
    for await (const { events, cursor } of responses) {
      for (const event of events) this.view.show(event);
      this.cursor = cursor;
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain').catch(() => {});
    }
  }

  /** A followed transcript never ends by itself: it is the board that knows when a round is over. */
  async followRound(): Promise<void> {
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, unread]);
    const watches = [this.read({ follow: true, signal }), this.untilOver(signal)];
    await Promise.all(watches.map((watch) => watch.finally(() => over.abort())));
  }

  private async untilOver(signal: AbortSignal): Promise<void> {
    const request = { project: projectOfCard(this.card) };
    for await (const { cards } of client(ProjectServiceDefinition).watchProject(request, {
      signal,
    })) {
      if (cards.length > 0 && !cards.includes(this.card)) continue;
      const { rounds } = await getCard(this.card);
      if (rounds.some((round) => round.id === this.job && isOver(round))) return;
    }
  }
}
