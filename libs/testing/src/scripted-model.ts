import { type ChatCompletionRequest, LLMock } from '@copilotkit/aimock';
import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';

type Reply =
  /** A tool of Claude Code's, such as `Bash`, or one of the board's: `mcp__yardmaster__finish`. */
  | { tool: string; input: object }
  /** Ends the turn. */
  | { say: string }
  /** The API refuses. */
  | { status: number; message: string };

/**
 * A function is called when its turn comes, with the conversation so far, and may keep the agent
 * waiting.
 */
export type Step = Reply | ((conversation: string) => Reply | Promise<Reply>);

export const bash = (command: string) => ({ tool: 'Bash', input: { command } });
export const boardTool = (name: string, input = {}) => ({
  tool: `mcp__yardmaster__${name}`,
  input,
});

/** The two steps with which a round ends. */
export const finishing = (summary: string): Step[] => [
  boardTool('finish', { summary }),
  { say: 'Done.' },
];

const BAD_GEMINI_KEY = {
  code: 400,
  message: 'API key not valid. Please pass a valid API key.',
  status: 'INVALID_ARGUMENT',
  details: [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'API_KEY_INVALID' }],
};

/** Adds what the mock cannot do by itself: rate-limit headers, refused keys, and Codex's tool namespaces. */
export class ModelMiddleware {
  /** While set, every request is refused as if the weekly usage limit were reached. */
  limitedUntil?: Date;
  /** The bodies of the requests that were refused for that reason. */
  readonly refused: string[] = [];
  /** While set, a request that has this in a header is refused as each API refuses a bad key. */
  expiredKey?: string;
  readonly requests: { method?: string; url?: string; headers: IncomingHttpHeaders }[] = [];

  async handleRequest(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const { method, url, headers } = request;
    this.requests.push({ method, url, headers });
    if (this.expiredKey && JSON.stringify(headers).includes(this.expiredKey)) {
      const [status, error] = url?.startsWith('/v1beta')
        ? [400, BAD_GEMINI_KEY]
        : [401, { type: 'authentication_error', message: `Incorrect API key: ${this.expiredKey}` }];
      response.writeHead(status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ type: 'error', error }));
      return true;
    }
    if (this.limitedUntil) {
      const reset = Math.ceil(this.limitedUntil.getTime() / 1000);
      this.refused.push(Buffer.concat(await request.toArray()).toString());
      response.writeHead(429, {
        'content-type': 'application/json',
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': reset,
        'anthropic-ratelimit-unified-representative-claim': 'seven_day',
      });
      const error = { type: 'rate_limit_error', code: 429, message: 'Rate limit reached.' };
      response.end(JSON.stringify({ type: 'error', error }));
      return true;
    }
    if (request.url?.endsWith('/responses')) {
      const write = response.write.bind(response);
      response.write = (chunk: unknown) =>
        write(String(chunk).replace(/"name":"(mcp__\w+?)__/g, '"namespace":"$1","name":"'));
    }
    return false;
  }
}

/** A model on loopback that answers each request of an agent with the next step of a script. */
export async function startScriptedModel(script: Step[] = []) {
  const steps = [...script];
  const conversations: string[] = [];
  const mock = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' });
  mock.on({}, async (request: ChatCompletionRequest) => {
    // A request without tools is no step of the script: the agent wants a title, for example.
    if (!request.tools?.length) return { content: 'A title' };
    const conversation = JSON.stringify({ model: request.model, messages: request.messages });
    conversations.push(conversation);
    const step = steps.shift() ?? { status: 400, message: 'The script has run out.' };
    return responseTo(typeof step === 'function' ? await step(conversation) : step);
  });
  const middleware = new ModelMiddleware();
  for (const path of ['/v1', '/v1beta']) mock.mount(path, middleware);
  const url = await mock.start();
  return {
    url,
    middleware,
    /** These point an agent at this model, in a runner whose environment is otherwise cleared. */
    env: {
      ANTHROPIC_API_KEY: 'sk-ant-made-up-for-a-test',
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_MAX_RETRIES: '1',
    },
    /** What the model was sent for each step, as JSON. */
    conversations,
    /** Replaces what is left of the script. */
    play: (...next: Step[]) => void steps.splice(0, Infinity, ...next),
    stop: () => mock.stop(),
  };
}

function responseTo(reply: Reply) {
  if ('status' in reply) return { status: reply.status, error: { message: reply.message } };
  const usage = { input_tokens: 1000, output_tokens: 100 };
  if ('say' in reply) return { content: reply.say, usage };
  const call = { id: `toolu_${randomUUID()}`, name: reply.tool };
  return { toolCalls: [{ ...call, arguments: JSON.stringify(reply.input) }], usage };
}
