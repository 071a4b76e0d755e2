import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';

/** The tool calls that have begun and not ended. Each update gives only the fields that changed. */
export class OpenCalls {
  private readonly calls = new Map<string, ToolCallUpdate>();

  receive(update: SessionUpdate): void {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const ended = update.status === 'completed' || update.status === 'failed';
    if (ended) this.calls.delete(update.toolCallId);
    else this.calls.set(update.toolCallId, this.whole(update));
  }

  whole(update: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(update).filter(([, value]) => (value ?? undefined) !== undefined);
    const { toolCallId } = update;
    return { ...this.calls.get(toolCallId), ...Object.fromEntries(given), toolCallId };
  }

  get runningCommands(): number {
    const all = [...this.calls.values()];
    return all.filter(({ kind, status }) => kind === 'execute' && status === 'in_progress').length;
  }
}
