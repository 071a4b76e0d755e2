import { randomUUID } from 'node:crypto';
import type { Message, Reply } from '#contracts/board/v1/round';
import type { Request } from '#contracts/dispatcher/v1/job';
import type { Masker } from '../processes/masker.js';
import type { Spool } from '../processes/spool.js';

const TEXT_BYTES = 8 * 1024;
const CUT = '\n[Cut here: this is too long to be shown whole.]';

/** The agent's open questions and approval requests. The holder keeps them, so they outlive a runner. */
export class Requests {
  private readonly open = new Map<string, { request: Request; close: (reply?: Reply) => void }>();

  constructor(
    private readonly spool: Spool,
    private readonly masker: Masker,
    private readonly onChange: (requests: Request[]) => void,
    /** Actions that a person has allowed already, each for one use. */
    private readonly allowed: string[],
  ) {}

  /** Resolves to nothing if the signal withdraws the request first. */
  async ask(asked: Omit<Request, 'id'>, signal: AbortSignal): Promise<Reply | undefined> {
    if (signal.aborted) return undefined;
    // The request is masked before it is cut, because a cut could fall inside a secret.
    const { kind, text, options } = this.masker.mask(asked);
    const request = { id: randomUUID(), kind, text: fit(text), options: options.map(fit) };
    if (kind === 'approval' && this.useAllowance(request.text)) {
      this.spool.add({ notice: `Allowed before this round: ${headline(request.text)}` });
      return { request: request.id, allowed: true, answer: '' };
    }
    const verb = kind === 'approval' ? 'allow' : 'answer';
    this.spool.add({ notice: `Waiting for a person to ${verb}: ${headline(request.text)}` });
    return new Promise((resolve) => {
      const withdraw = () => close();
      const close = (reply?: Reply) => {
        signal.removeEventListener('abort', withdraw);
        this.open.delete(request.id);
        this.spool.add({ notice: endOf(request, reply) });
        this.changed();
        resolve(reply);
      };
      signal.addEventListener('abort', withdraw);
      this.open.set(request.id, { request, close });
      this.changed();
    });
  }

  /**
   * Passes a reply to the request that waits for it, and returns what the agent must still be told.
   * The protocol has no place for a denial's reason, so that is sent as a message.
   */
  readonly resolve = (message: Message): Message => {
    const { reply } = message;
    const waiting = reply && this.open.get(reply.request);
    if (!waiting) return message;
    waiting.close(reply);
    return waiting.request.kind === 'approval' && reply.answer ? message : { ...message, text: '' };
  };

  /** A text that was cut matches no allowance, since nobody can tell whether the rest is the same. */
  private useAllowance(text: string): boolean {
    const at = text.endsWith(CUT) ? -1 : this.allowed.indexOf(text);
    if (at >= 0) this.allowed.splice(at, 1);
    return at >= 0;
  }

  private changed(): void {
    this.onChange([...this.open.values()].map(({ request }) => request));
  }
}

/** Whoever allows an action must see all of it, so characters that would hide some are spelt out. */
function fit(text: string): string {
  const visible = text.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  if (Buffer.byteLength(visible) <= TEXT_BYTES) return visible;
  const { read } = new TextEncoder().encodeInto(visible, new Uint8Array(TEXT_BYTES - CUT.length));
  return visible.slice(0, read) + CUT;
}

function headline(text: string): string {
  const [start = ''] = /^.{0,200}/u.exec(text) ?? [];
  return start === text ? text : `${start} …`;
}

function endOf({ kind, text }: Request, reply?: Reply): string {
  if (!reply) return `No longer waiting for: ${headline(text)}`;
  if (kind === 'question') return `Answered: ${reply.answer}`;
  return `${reply.allowed ? 'Allowed' : 'Denied'}: ${headline(text)}`;
}
