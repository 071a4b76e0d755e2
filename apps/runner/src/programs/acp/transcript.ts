import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import type { ToolCall } from '#contracts/fleet/v1/transcript';
import type { Round } from '../program.js';

const LONGEST_TEXT = 64 * 1024;

const clip = (text: string) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n[cut]` : text;

/** Writes an agent's update to the transcript. */
export function transcribe(update: SessionUpdate, { spool, masker }: Round): void {
  switch (update.sessionUpdate) {
    case 'agent_message_chunk':
      if (update.content.type === 'text') spool.stream('agentText', update.content.text);
      break;
    case 'agent_thought_chunk':
      if (update.content.type === 'text') spool.stream('thought', update.content.text);
      break;
    case 'tool_call':
    case 'tool_call_update':
      // The update is masked before it is clipped, because a cut could fall inside a secret.
      spool.add({ toolCall: toolCallOf(masker.mask(update)) });
      break;
    case 'plan': {
      const steps = update.entries.map(({ content, status }) => ({ text: content, status }));
      spool.add({ plan: { steps } });
    }
  }
}

function toolCallOf({ toolCallId, title, kind, status, content }: ToolCallUpdate): ToolCall {
  const parts = content ?? [];
  const texts = parts.flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? [part.content.text] : [],
  );
  return {
    id: toolCallId,
    title: title ? clip(title) : undefined,
    kind: kind ?? undefined,
    status: status ?? undefined,
    output: texts.length > 0 ? clip(texts.join('\n')) : undefined,
    edits: parts.flatMap((part) =>
      part.type === 'diff'
        ? [{ path: part.path, oldText: clip(part.oldText ?? ''), newText: clip(part.newText) }]
        : [],
    ),
  };
}
