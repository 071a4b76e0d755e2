import type { Card, HistoryEntry, Round } from '#contracts/board/v1/card';
import { ConversationServiceDefinition } from '#contracts/board/v1/card_service';
import { isOutage, resumable } from '#rpc';
import { client } from '../api/client.js';
import { remark, stdoutClosed } from '../terminal/output.js';
import { getCard, snapshotsOf } from './card-log.js';
import { isOver, type Outcome, outcomeOf } from './card-status.js';
import { TranscriptReader } from './transcript-reader.js';
import type { WatchView } from './watch.view.js';

export interface WatchOptions {
  wait?: boolean;
  transcript: boolean;
}

interface Following {
  reader: TranscriptReader;
  stop(): Promise<void>;
}

const HISTORY_PAGE = 20;

/**
 * Follows one card. The project's stream only signals a change. The output comes from the card's
 * history and transcripts, each read from a cursor, so an outage loses and repeats nothing.
 */
export class CardWatch {
  private readonly ended = new AbortController();
  private readonly signal = AbortSignal.any([this.ended.signal, stdoutClosed]);
  private readonly following = new Map<string, Following>();
  private readonly shownRounds = new Set<string>();
  private lastEntry?: string;
  private failure?: Error;
  private connected = true;

  constructor(
    private readonly view: WatchView,
    private readonly options: WatchOptions,
  ) {}

  /** Returns undefined if standard output is closed first. */
  async run(key: string): Promise<Outcome | undefined> {
    const start = await getCard(key);
    this.lastEntry = (await historyPage(start.key, '')).entries[0]?.id;
    for (const { id } of start.rounds.filter(isOver)) this.shownRounds.add(id);
    this.view.showState(start);

    const snapshots = () => this.snapshots(start.key);
    try {
      for await (const card of resumable(snapshots, () => '', this.signal)) {
        const outcome = outcomeOf(card);
        if (!outcome || (outcome === 'needs_person' && !this.options.wait)) continue;
        this.view.end(card, outcome);
        return outcome;
      }
    } finally {
      this.ended.abort();
    }
    if (this.failure) throw this.failure;
    return undefined;
  }

  /** Yields the card at the start and after each change, once the history up to then is shown. */
  private async *snapshots(key: string): AsyncGenerator<Card> {
    try {
      for await (const card of snapshotsOf(key, this.signal)) {
        if (!this.connected) remark('Connected again.');
        this.connected = true;
        await this.catchUp(card);
        yield card;
      }
    } catch (error) {
      if (isOutage(error) && this.connected) {
        remark('The server cannot be reached; waiting for it.');
        this.connected = false;
      }
      throw error;
    }
  }

  private async catchUp(card: Card): Promise<void> {
    const entries = await this.newEntries(card.key);
    const showEntries = (until?: Date) => {
      for (let entry; (entry = entries[0]); entries.shift()) {
        if (until && entry.time && entry.time > until) return;
        this.view.showEntry(card, entry);
        this.lastEntry = entry.id;
      }
    };
    const rounds = card.rounds.filter(
      ({ id }) => this.options.transcript && !this.shownRounds.has(id),
    );

    for (const round of rounds.filter(isOver)) {
      showEntries(round.startTime);
      const following = this.follow(card, round);
      await following.stop();
      await following.reader.read();
      this.following.delete(round.id);
      this.shownRounds.add(round.id);
    }
    showEntries();
    this.view.showState(card);
    for (const round of rounds.filter((each) => !isOver(each))) this.follow(card, round);
  }

  /** Reviewers run side by side, so several rounds may be followed at once. */
  private follow(card: Card, round: Round): Following {
    const known = this.following.get(round.id);
    if (known) return known;
    const reader = new TranscriptReader(card.key, round.id, (event) => {
      this.view.showTranscript(card, round, event);
    });
    const stopped = new AbortController();
    const reading = reader
      .follow(AbortSignal.any([stopped.signal, this.signal]))
      .catch((error: Error) => {
        this.failure = error;
        this.ended.abort();
      });
    const stop = () => {
      stopped.abort();
      return reading;
    };
    this.following.set(round.id, { reader, stop });
    return { reader, stop };
  }

  /** Returns the history entries that have not been shown, the oldest first. */
  private async newEntries(card: string): Promise<HistoryEntry[]> {
    const found: HistoryEntry[] = [];
    let pageToken = '';
    do {
      const page = await historyPage(card, pageToken);
      const shown = page.entries.findIndex(({ id }) => id === this.lastEntry);
      found.push(...(shown < 0 ? page.entries : page.entries.slice(0, shown)));
      pageToken = shown < 0 ? page.nextPageToken : '';
    } while (pageToken);
    return found.reverse();
  }
}

function historyPage(card: string, pageToken: string) {
  const request = { card, newestFirst: true, pageSize: HISTORY_PAGE, pageToken };
  return client(ConversationServiceDefinition).listHistory(request);
}
