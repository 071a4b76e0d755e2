import type { Card, HistoryEntry, Round } from '#contracts/board/v1/card';
import type { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import { write } from '../terminal/output.js';
import { oneLine, paint } from '../terminal/text.js';
import { type Outcome, statusOf, toneOf } from './card-status.js';
import { entryText } from './card.view.js';
import { TextTranscript } from './transcript.view.js';

export interface WatchView {
  /** Is called after each change. A state that is the same as the last one is not shown again. */
  showState(card: Card): void;
  showEntry(card: Card, entry: HistoryEntry): void;
  showTranscript(card: Card, round: Round, event: TranscriptEvent): void;
  end(card: Card, outcome: Outcome): void;
}

function stateOf({ column, archived, waiting, round }: Card) {
  return { column, archived, waiting, round: round?.number, phase: round?.phase };
}

/** Prints one JSON object per line. */
export class JsonWatch implements WatchView {
  private state = '';

  showState(card: Card): void {
    const state = JSON.stringify(stateOf(card));
    if (state !== this.state) this.line('state', card, stateOf(card));
    this.state = state;
  }

  showEntry(card: Card, entry: HistoryEntry): void {
    this.line('history', card, { entry });
  }

  showTranscript(card: Card, round: Round, event: TranscriptEvent): void {
    this.line('transcript', card, { round: round.number, event });
  }

  end(card: Card, outcome: Outcome): void {
    this.line('end', card, { outcome, ...stateOf(card) });
  }

  private line(type: string, { key }: Card, fields: object): void {
    write(`${JSON.stringify({ type, card: key, ...fields })}\n`);
  }
}

/** The longest prompt that is shown, in lines. A person's message fits, and a brief does not. */
const LONGEST_PROMPT = 10;

const ENDINGS: Record<Outcome, string> = {
  done: 'is done',
  needs_person: 'needs a person',
  archived: 'is archived',
};

export class TextWatch implements WatchView {
  private readonly text = new TextTranscript();
  private state?: string;
  private speaking?: string;

  showState(card: Card): void {
    if (this.state === undefined) {
      this.text.block(paint(`${card.key}  ${oneLine(card.title)}`, 'bold'));
    }
    const state = JSON.stringify([card.column, card.waiting?.message ?? card.round?.phase]);
    if (state !== this.state) {
      this.text.block(paint(oneLine(`[${card.column}] ${statusOf(card)}`), toneOf(card)));
    }
    this.state = state;
  }

  showEntry(_: Card, entry: HistoryEntry): void {
    this.text.block(entryText(entry, entry.time?.toLocaleTimeString('sv') ?? ''));
  }

  showTranscript({ key }: Card, round: Round, event: TranscriptEvent): void {
    if (this.speaking !== round.id) this.text.startRound(round);
    this.speaking = round.id;
    const lines = event.prompt?.split('\n').length ?? 0;
    if (lines <= LONGEST_PROMPT) this.text.show(event);
    else this.text.block(`[prompt] ${lines} lines, which \`yardmaster card log ${key}\` prints`);
  }

  end({ key }: Card, outcome: Outcome): void {
    this.text.block(paint(`${key} ${ENDINGS[outcome]}.`, 'bold'));
  }
}
