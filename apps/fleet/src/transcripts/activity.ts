import type { Activity, ToolCall, TranscriptEvent } from '#contracts/fleet/v1/transcript';

const LONGEST_TEXT = 300;
/** How much of a run of text is searched for its last line. */
const TAIL = 4096;

type JobActivity = Omit<Activity, 'job'>;

const isOver = ({ status }: ToolCall) => status === 'completed' || status === 'failed';

/** The latest tool call that is still under way, or else the last thing that was said or done. */
export function activityOf(events: TranscriptEvent[]): JobActivity | undefined {
  const underWay = new Map<string, JobActivity>();
  const calls = new Map<string, JobActivity>();
  let last: JobActivity | undefined;
  let run = { kind: '', text: '' };

  for (const { toolCall, agentText, thought, output, notice, prompt, time } of events) {
    if (toolCall) {
      const known = calls.get(toolCall.id);
      const text = toolCall.title ?? known?.text ?? '';
      const call = { kind: 'tool_call', text: cut(text), time: known?.time ?? time };
      calls.set(toolCall.id, call);
      run = { kind: '', text: '' };
      if (text) last = call;
      if (text && !isOver(toolCall) && (!known?.text || underWay.has(toolCall.id))) {
        underWay.set(toolCall.id, call);
      } else underWay.delete(toolCall.id);
      continue;
    }
    // A prompt starts a new turn, so the calls that the last turn left open will never end.
    if (prompt !== undefined) underWay.clear();
    const pieces = { agent_text: agentText, thought, output, notice: notice && `${notice}\n` };
    const [kind, piece] = Object.entries(pieces).find(([, each]) => each) ?? [];
    if (!kind || !piece) continue;
    run = { kind, text: ((kind === run.kind ? run.text : '') + piece).slice(-TAIL) };
    const line = run.text.split(/[\r\n]/).findLast((each) => each.trim());
    if (line) last = { kind, text: cut(line), time };
  }
  return [...underWay.values()].at(-1) ?? last;
}

const cut = (text: string) =>
  Array.from(text.trim().slice(0, TAIL)).slice(0, LONGEST_TEXT).join('');
