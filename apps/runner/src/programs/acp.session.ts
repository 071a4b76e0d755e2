import * as acp from '@agentclientprotocol/sdk/unstable';
import { Readable, Writable } from 'node:stream';
import type { ProcessTree } from '../holder/process-tree.js';
import type { Round } from './program.js';

/** What is particular to one program that speaks the Agent Client Protocol. */
export interface AcpProfile {
  title: string;
  notSignedIn: string;
  /** The mode in which it asks before it acts. */
  mode: string;
  sessionMeta: Record<string, unknown>;
}

/** One conversation with an agent process, in the protocol's terms. */
export class AcpSession {
  id = '';
  private readonly agent: acp.ClientContext;

  constructor(
    tree: ProcessTree,
    private readonly profile: AcpProfile,
    onUpdate: (update: acp.SessionUpdate) => void,
  ) {
    const output = Readable.toWeb(tree.stdout) as ReadableStream<Uint8Array>;
    this.agent = acp
      .client({ name: 'yardmaster' })
      .onNotification('session/update', ({ params }) => onUpdate(params.update))
      .onRequest('session/request_permission', ({ params }) => allow(params))
      .connect(acp.ndJsonStream(Writable.toWeb(tree.stdin), output)).agent;
  }

  /** Resumes the round's conversation if it can, and says whether it did. */
  async open({ task, confinement, mcp }: Round): Promise<boolean> {
    await this.agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
    const headers = [{ name: 'Authorization', value: `Bearer ${mcp.token}` }];
    const setting = {
      cwd: confinement.cwd,
      mcpServers: [{ type: 'http' as const, name: 'yardmaster', url: mcp.url, headers }],
      _meta: this.profile.sessionMeta,
    };
    // Unlike session/load, this does not replay what the transcript already has.
    const resume = (sessionId: string) =>
      this.agent.request('session/resume', { ...setting, sessionId }).then(
        () => sessionId,
        () => undefined,
      );
    const resumed = task.session && (await resume(task.session));
    const create = (request: acp.NewSessionRequest) => this.agent.request('session/new', request);
    this.id = resumed || (await create(setting)).sessionId;
    await this.agent.request('session/set_mode', { sessionId: this.id, modeId: this.profile.mode });
    return Boolean(resumed);
  }

  /** Resolves when the agent's turn is over. */
  prompt(text: string): Promise<acp.PromptResponse> {
    const prompt = [{ type: 'text' as const, text }];
    return this.agent.request('session/prompt', { sessionId: this.id, prompt });
  }

  /** Puts a message into the turn under way, and says whether there was one to take it. */
  async steer(text: string): Promise<boolean> {
    const reply = await this.agent
      .request<{ outcome: string }>('_session/steering', {
        sessionId: this.id,
        prompt: [{ type: 'text', text }],
        _meta: { steering: { idleBehavior: 'promptRequired' } },
      })
      .catch(() => undefined);
    return reply?.outcome === 'injected';
  }

  cancel(): void {
    this.agent.notify('session/cancel', { sessionId: this.id }).catch(() => undefined);
  }
}

/** The sandbox is what limits an agent. Options are told apart by kind: their ids and order vary. */
function allow({ options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
  const once = options.find(({ kind }) => kind === 'allow_once');
  return {
    outcome: once ? { outcome: 'selected', optionId: once.optionId } : { outcome: 'cancelled' },
  };
}
