import type { Round } from '#contracts/board/v1/card';
import type { ToolCall, TranscriptEvent } from '#contracts/fleet/v1/transcript';
import { write } from '../terminal/output.js';
import { indent, oneLine, plainOutput } from '../terminal/text.js';

/** Prints events as they come, and keeps none. */
export interface TranscriptView {
  startRound(round: Round): void;
  show(event: TranscriptEvent): void;
  end(): void;
}

/** One array, each event with its round's number. */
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

const FLOWING = { agentText: '', thought: '[thinking] ', output: '' } as const;
const STEP_MARKS: Record<string, string> = { completed: 'x', in_progress: '>' };

export class TextTranscript implements TranscriptView {
  /** The kind of text whose pieces are being joined. */
  private flowing?: string;
  private atLineStart = true;
  private empty = true;
  private readonly openCalls = new Map<string, ToolCall>();

  startRound({ number, agent, kind, cause }: Round): void {
    this.block(
      `${this.empty ? '' : '\n'}== Round ${number}: ${agent} (${cause === 'fix' ? cause : kind}) ==`,
    );
  }

  show(event: TranscriptEvent): void {
    const { prompt, notice, plan, toolCall } = event;
    for (const kind of Object.keys(FLOWING) as (keyof typeof FLOWING)[]) {
      if (event[kind]) this.flow(kind, event[kind]);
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

  /** A call comes as several updates: it is named when its title changes, and its result once. */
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
    const lines = [
      ...edits.map(({ path }) => `edited ${path}`),
      output,
      status === 'failed' && '(failed)',
    ];
    const result = lines.filter(Boolean).join('\n');
    if (result) this.block(indent(plainOutput(result)));
  }

  private flow(kind: keyof typeof FLOWING, piece: string): void {
    if (this.flowing !== kind) {
      this.endLine();
      this.put(FLOWING[kind]);
    }
    this.flowing = kind;
    this.put(piece);
  }

  private block(text: string): void {
    this.endLine();
    this.flowing = undefined;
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
