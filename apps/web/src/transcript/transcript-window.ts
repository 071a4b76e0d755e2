import type { PlanStep, ToolCall, TranscriptEvent } from '#browser-contracts/fleet/v1/transcript';

export interface Tool {
  callId: string;
  title?: string;
  toolKind?: string;
  status?: string;
  output: string;
  edits: { path: string; oldText: string; newText: string }[];
}

export type Entry = { id: number } & (
  | { kind: 'agentText' | 'thought' | 'output' | 'prompt' | 'notice'; text: string }
  | ({ kind: 'tool' } & Tool)
);

/** The end of a transcript. However long the round runs, it holds no more than the limits below. */
interface TranscriptWindow {
  entries: Entry[];
  plan: PlanStep[];
  /** True if earlier entries have been dropped. */
  cut: boolean;
}

export const MOST_ENTRIES = 500;
export const MOST_CHARACTERS = 1_000_000;
const LONGEST_TEXT = 64_000;
/** Past this length, streamed text starts a new entry, so that old text can be dropped. */
const FULL_TEXT = 16_000;
const MOST_EDITS = 5;

export const EMPTY_WINDOW: TranscriptWindow = { entries: [], plan: [], cut: false };

function clipped(text: string) {
  if (text.length <= LONGEST_TEXT) return text;
  const gap = `\n… ${text.length - LONGEST_TEXT} characters are not shown …\n`;
  // `join` copies the pieces. Plain slices would keep the whole text in memory.
  return [text.slice(0, LONGEST_TEXT / 2), gap, text.slice(-LONGEST_TEXT / 2)].join('');
}

export function sizeOf(entry: Entry) {
  if (entry.kind !== 'tool') return entry.text.length;
  const edited = entry.edits.map(({ oldText, newText }) => oldText.length + newText.length);
  return edited.reduce((sum, size) => sum + size, entry.output.length + (entry.title?.length ?? 0));
}

function updated(tool: Tool, call: ToolCall): Tool {
  const edits = call.edits.slice(0, MOST_EDITS).map(({ path, oldText, newText }) => ({
    path,
    oldText: clipped(oldText),
    newText: clipped(newText),
  }));
  return {
    callId: call.id,
    title: call.title === undefined ? tool.title : clipped(call.title),
    toolKind: call.kind ?? tool.toolKind,
    status: call.status ?? tool.status,
    output: call.output === undefined ? tool.output : clipped(call.output),
    edits: edits.length > 0 ? edits : tool.edits,
  };
}

function add(entries: Entry[], content: TranscriptEvent['content']) {
  const last = entries.at(-1);
  const id = (last?.id ?? 0) + 1;
  if (content.case === undefined || content.case === 'plan') return;

  if (content.case === 'toolCall') {
    const call = content.value;
    const index = entries.findLastIndex((entry) => 'callId' in entry && entry.callId === call.id);
    const known = entries[index];
    if (known?.kind === 'tool') entries[index] = { ...known, ...updated(known, call) };
    else
      entries.push({ id, kind: 'tool', ...updated({ callId: '', output: '', edits: [] }, call) });
    return;
  }

  const { case: kind, value: text } = content;
  if (kind !== 'prompt' && kind !== 'notice' && last?.kind === kind) {
    const full = last.text.length > FULL_TEXT && last.text.endsWith('\n');
    if (!full && last.text.length + text.length <= LONGEST_TEXT) {
      entries[entries.length - 1] = { ...last, text: last.text + text };
      return;
    }
  }
  entries.push({ id, kind, text: clipped(text) });
}

/** Entries that did not change keep their identity, so that they are not drawn again. */
export function extended(window: TranscriptWindow, events: TranscriptEvent[]): TranscriptWindow {
  const entries = [...window.entries];
  let { plan } = window;
  for (const { content } of events) {
    if (content.case === 'plan') plan = content.value.steps;
    add(entries, content);
  }
  let size = 0;
  const lastDropped = entries.findLastIndex((entry, index) => {
    size += sizeOf(entry);
    return size > MOST_CHARACTERS || entries.length - index > MOST_ENTRIES;
  });
  return { entries: entries.slice(lastDropped + 1), plan, cut: window.cut || lastDropped >= 0 };
}
