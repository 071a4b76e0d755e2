import * as acp from '@agentclientprotocol/sdk/unstable';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import type { ProcessTree } from '../../processes/process-tree.js';
import type { Round } from '../program.js';
import { type LimitDetectors, LimitWatcher } from './usage-limit.js';

/** What is particular to one program that speaks the Agent Client Protocol. */
export interface AcpProfile {
  title: string;
  notSignedIn: string;
  /** The session mode in which the program asks before it acts. */
  mode?: string;
  /** This is set for a program that is told its model through the protocol. */
  model?: string;
  /** Reads the number of background commands from a notification of the program's own, if it has that. */
  countBackground?: (params: unknown) => number | undefined;
  sessionMeta?: Record<string, unknown>;
  limits?: LimitDetectors;
}

/** Receives the agent's updates and requests. A signal is aborted when the agent withdraws a request. */
interface Listener {
  onUpdate: (update: acp.SessionUpdate) => void;
  onBackground: (commands: number) => void;
  approve: (call: acp.ToolCallUpdate, signal: AbortSignal) => Promise<boolean>;
  fill: (
    form: acp.CreateElicitationRequest,
    signal: AbortSignal,
  ) => Promise<acp.CreateElicitationResponse>;
}

/** One conversation with an agent process, in the protocol's terms. */
export class AcpSession {
  id = '';
  private readonly agent: acp.ClientContext;
  private readonly limits: LimitWatcher;
  /** Updates that session/load replays are dropped, because the transcript has them already. */
  private replaying = false;

  constructor(
    tree: ProcessTree,
    private readonly profile: AcpProfile,
    { onUpdate, onBackground, approve, fill }: Listener,
  ) {
    this.limits = new LimitWatcher(profile.limits);
    if (profile.limits?.log)
      createInterface(tree.stderr).on('line', (line) => this.limits.log(line));
    const output = Readable.toWeb(tree.stdout) as ReadableStream<Uint8Array>;
    const client = acp
      .client({ name: 'yardmaster' })
      .onNotification('session/update', ({ params }) => {
        if (this.replaying) return;
        this.limits.notice(params);
        onUpdate(params.update);
      })
      .onNotification(
        '_claude/sdkMessage',
        (params) => params,
        ({ params }) => {
          this.limits.notice(params);
          const commands = profile.countBackground?.(params);
          if (commands !== undefined) onBackground(commands);
        },
      )
      .onRequest('session/request_permission', async ({ params, signal }) =>
        decision(params, await approve(params.toolCall, signal)),
      )
      .onRequest('elicitation/create', ({ params, signal }) => fill(params, signal));
    this.agent = client.connect(acp.ndJsonStream(Writable.toWeb(tree.stdin), output)).agent;
  }

  /** Resumes the round's conversation if it can, and says whether it did. */
  async open({ task, confinement, mcp }: Round): Promise<boolean> {
    const { agentCapabilities } = await this.agent.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: { elicitation: { form: {} } },
    });
    const headers = [{ name: 'Authorization', value: `Bearer ${mcp.token}` }];
    const setting = {
      cwd: confinement.cwd,
      mcpServers: [{ type: 'http' as const, name: 'yardmaster', url: mcp.url, headers }],
      _meta: this.profile.sessionMeta,
    };
    const method = agentCapabilities?.sessionCapabilities?.resume
      ? 'session/resume'
      : 'session/load';
    const resume = (sessionId: string) =>
      this.agent.request(method, { ...setting, sessionId }).then(
        () => sessionId,
        () => undefined,
      );
    this.replaying = true;
    const resumed = task.session && (await resume(task.session));
    const create = (request: acp.NewSessionRequest) => this.agent.request('session/new', request);
    this.id = resumed || (await create(setting)).sessionId;
    const { mode, model } = this.profile;
    if (mode) await this.agent.request('session/set_mode', { sessionId: this.id, modeId: mode });
    if (model) {
      const option = { sessionId: this.id, configId: 'model', value: model };
      await this.agent.request('session/set_config_option', option);
    }
    return Boolean(resumed);
  }

  /** Resolves when the agent's turn is over. */
  prompt(text: string): Promise<acp.PromptResponse> {
    const prompt = [{ type: 'text' as const, text }];
    this.replaying = false;
    return this.limits.guard(this.agent.request('session/prompt', { sessionId: this.id, prompt }));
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

/** Options are told apart by kind: their ids and order vary. */
function decision(
  { options }: acp.RequestPermissionRequest,
  allowed: boolean,
): acp.RequestPermissionResponse {
  const once = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
  return {
    outcome: once ? { outcome: 'selected', optionId: once.optionId } : { outcome: 'cancelled' },
  };
}
