import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type { CallToolRequest, CallToolResponse, Tool } from '#contracts/gateway/v1/tool';
import { outcome } from '../outcome.js';
import type { Masker } from './masker.js';

const SUMMARY = {
  type: 'string',
  description: 'What you did or found, for the people on the card. Markdown, at most 16 KiB.',
};
const VERDICT = { type: 'string', enum: ['approve', 'reject'] };

const refuse = (text: string) => ({ text, refused: true });

interface Options {
  review: boolean;
  board: Tool[];
  masker: Masker;
  forward: (call: CallToolRequest) => Promise<CallToolResponse>;
  onFinish: () => void;
}

/** The board's tools and `finish`, and what the agent has said through them. */
export class RoundTools {
  /** The outcome that the agent has stated. */
  stated?: Outcome;
  /** The agent has asked a question, so it may leave without an outcome. */
  asked = false;

  constructor(private readonly options: Options) {}

  list(): Tool[] {
    const { board, review } = this.options;
    const properties = review ? { summary: SUMMARY, verdict: VERDICT } : { summary: SUMMARY };
    const schema = { type: 'object', properties, required: Object.keys(properties) };
    const description = `Ends your round with ${review ? 'your verdict' : 'its outcome'}. Call it once, last, when you are done.`;
    return [...board, { name: 'finish', description, inputSchemaJson: JSON.stringify(schema) }];
  }

  async call(name: string, input: Record<string, unknown>): Promise<CallToolResponse> {
    if (this.stated) return refuse('The round has finished; end your turn.');
    const masked = this.options.masker.mask(input);
    if (name === 'finish') return this.finish(masked);
    const result = await this.options.forward({ name, argumentsJson: JSON.stringify(masked) });
    if (name === 'ask' && !result.refused) this.asked = true;
    return result;
  }

  private finish({ summary, verdict }: Record<string, unknown>): CallToolResponse {
    const { review, onFinish } = this.options;
    if (typeof summary !== 'string' || !summary.trim()) {
      return refuse('finish needs a summary; call it again with one.');
    }
    if (review && !VERDICT.enum.includes(verdict as string)) {
      return refuse('A review needs a verdict; call finish again with "approve" or "reject".');
    }
    const rejected = review && verdict === 'reject';
    this.stated = outcome(rejected ? Result.REJECTED : Result.SUCCEEDED, summary);
    onFinish();
    return { text: 'The round has finished; end your turn now.', refused: false };
  }
}
