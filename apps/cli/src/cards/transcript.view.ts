import type { Round } from '#contracts/board/v1/card';
import type { FileEdit, ToolCall, TranscriptEvent } from '#contracts/fleet/v1/transcript';
import { write } from '../terminal/output.js';
import { indent, oneLine, paint, plainOutput } from '../terminal/text.js';

/** Prints events as they come, and keeps none. */
export interface TranscriptView {
  startRound(round: Round): void;
  show(event: TranscriptEvent): void;
  end(): void;
}

/** Prints one JSON array, in which each event carries its round's number. */
export class JsonTranscript implements TranscriptView {
  private round?: number;
  private empty = true;

  startRound({ number }: Round): void {
    this.round = number;
  }

  show(event: TranscriptEvent): void {
    write(`${this.empty ? '[' : ','}${JSON.stringify({ round: this.round, ...event })}\n`);
    this.empty = false;
  }

  end(): void {
    write(this.empty ? '[]\n' : ']\n');
  }
}

const STREAMED = { agentText: '', thought: '[thinking] ', output: '' } as const;
const STEP_MARKS: Record<string, string> = { completed: 'x', in_progress: '>' };

export class TextTranscript implements TranscriptView {
  /** The kind of text whose pieces are being joined. */
  private streaming?: string;
  private atLineStart = true;
  private empty = true;
  private readonly openCalls = new Map<string, ToolCall>();

  startRound({ number, agent, kind, cause }: Round): void {
    const heading = `== Round ${number}: ${agent} (${cause === 'fix' ? cause : kind}) ==`;
    this.block(`${this.empty ? '' : '\n'}${paint(heading, 'bold')}`);
  }

  show(event: TranscriptEvent): void {
    const { prompt, notice, plan, toolCall } = event;
    for (const kind of Object.keys(STREAMED) as (keyof typeof STREAMED)[]) {
      if (event[kind]) this.stream(kind, event[kind]);
    }
    if (prompt) this.block(`[prompt]\n${indent(prompt)}`);
    if (notice) this.block(`[yardmaster] ${notice}`);
    if (toolCall) this.showCall(toolCall);
    if (plan) {
      const steps = plan.steps.map(({ status, text }) => `[${STEP_MARKS[status] ?? ' '}] ${text}`);
      this.block(`[plan]\n${indent(steps.join('\n'))}`);
    }
  }

  end(): void {
    if (this.empty) this.block('There is no transcript yet.');
    this.endLine();
  }

  /** A tool call arrives as several updates. This prints each new title, and the result once. */
  private showCall(update: ToolCall): void {
    const earlier = this.openCalls.get(update.id);
    const { id, status, kind = earlier?.kind, title = earlier?.title } = update;
    const output = update.output ?? earlier?.output;
    const edits = update.edits.length > 0 ? update.edits : (earlier?.edits ?? []);
    if (title !== earlier?.title) this.block(`[${kind ?? 'tool'}] ${oneLine(title ?? '')}`);
    if (status !== 'completed' && status !== 'failed') {
      this.openCalls.set(id, { id, kind, title, output, edits });
      return;
    }
    this.openCalls.delete(id);
    const lines = [...edits.flatMap(diffOf), output, status === 'failed' && '(failed)'];
    const result = lines.filter(Boolean).join('\n');
    if (result) this.block(indent(plainOutput(result)));
  }

  private stream(kind: keyof typeof STREAMED, piece: string): void {
    if (this.streaming !== kind) {
      this.endLine();
      this.put(STREAMED[kind]);
    }
    this.streaming = kind;
    this.put(piece);
  }

  /** Prints text on lines of its own, ending any streamed text first. */
  block(text: string): void {
    this.endLine();
    this.streaming = undefined;
    this.put(`${text}\n`);
  }

  private endLine(): void {
    if (!this.atLineStart) this.put('\n');
  }

  private put(text: string): void {
    const plain = plainOutput(text);
    if (!plain) return;
    write(plain);
    this.atLineStart = plain.endsWith('\n');
    this.empty = false;
  }
}

const LONGEST_SIDE = 40;

/** A simple diff: the lines that remain once the common prefix and suffix are removed. */
function diffOf({ path, oldText, newText }: FileEdit): string[] {
  const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const side = (all: string[], sign: string) => {
    const changed = all.slice(head, all.length - tail);
    const shown = changed.slice(0, LONGEST_SIDE).map((line) => `${sign} ${line}`);
    const more = changed.length - shown.length;
    return more > 0 ? [...shown, `${sign} … and ${more} more`] : shown;
  };
  return [`edited ${path}`, ...side(before, '-'), ...side(after, '+')];
}
