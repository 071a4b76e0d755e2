import { appendFileSync, openSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { type EventContent, LONGEST_LINE, spoolLine } from '../holder-protocol.js';
import type { Masker } from './masker.js';

const LIMIT_BYTES = 100 * 1024 * 1024;
const CUT = 'The transcript has reached its limit of 100 MiB; the rest is left out.';
const TOO_LARGE = 'An event was too large for the transcript and is left out.';

/** JSON may spend six bytes on a character, and a piece must still fit a line. */
const PIECES = /.{1,100000}/gsu;

type TextKind = 'agentText' | 'thought' | 'output' | 'prompt';

/** Writes a job's events to disk, masked, and to the tmux pane. An event's number is its line's. */
export class Spool {
  private readonly file: number;
  private bytes = 0;
  private streaming?: TextKind;
  private paneIsMidLine = false;

  constructor(
    path: string,
    private readonly masker: Masker,
    private readonly onChange: () => void,
  ) {
    this.file = openSync(path, 'a', 0o600);
  }

  /** Appends text to the previous event's, if that is of the same kind. */
  stream(kind: TextKind, piece: string): void {
    if (this.bytes > LIMIT_BYTES) return;
    if (kind !== this.streaming) this.flush();
    this.streaming = kind;
    this.writeText(kind, this.masker.push(piece));
  }

  prompt(text: string): void {
    this.stream('prompt', text);
    this.flush();
  }

  add(event: EventContent): void {
    this.flush();
    this.write(this.masker.mask(event));
  }

  flush(): void {
    if (this.streaming) this.writeText(this.streaming, this.masker.flush());
    this.streaming = undefined;
    if (this.paneIsMidLine) this.show('\n');
  }

  private writeText(kind: TextKind, text: string): void {
    for (const [piece] of text.matchAll(PIECES)) this.write({ [kind]: piece });
  }

  private write(event: EventContent): void {
    if (this.bytes > LIMIT_BYTES) return;
    const line = spoolLine(event);
    const size = Buffer.byteLength(line);
    if (size > LONGEST_LINE) return this.write({ notice: TOO_LARGE });
    this.bytes += size;
    const full = this.bytes > LIMIT_BYTES;
    appendFileSync(this.file, full ? spoolLine({ notice: CUT }) : line);
    this.show(readable(full ? { notice: CUT } : event));
    this.onChange();
  }

  /** Control characters are removed, since they could command the terminal of whoever reads along. */
  private show(text: string): void {
    if (!text) return;
    process.stdout.write(stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, ''));
    this.paneIsMidLine = !text.endsWith('\n');
  }
}

function readable({ notice, toolCall, plan, prompt, ...text }: EventContent): string {
  if (notice) return `== ${notice}\n`;
  if (prompt) return prompt.replace(/^/gm, '> ');
  if (plan) return plan.steps.map((step) => `[${step.status}] ${step.text}\n`).join('');
  if (!toolCall) return text.agentText ?? text.thought ?? text.output ?? '';
  const { title, output } = toolCall;
  return (title ? `* ${title}\n` : '') + (output ? `${output}\n` : '');
}
