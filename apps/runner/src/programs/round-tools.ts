import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import type {
  CallToolRequest,
  CallToolResponse,
  Conclusion,
  Tool,
} from '#contracts/gateway/v1/tool';
import type { Advice } from '../holder-protocol.js';
import { outcome } from '../outcomes.js';
import type { Masker } from '../processes/masker.js';

const SUMMARY = {
  type: 'string',
  description: 'What you did or found, for the people on the card. Markdown, at most 16 KiB.',
};
const KEEP = {
  type: 'array',
  items: { type: 'string' },
  description:
    'Rarely needed: paths that the set-up command made or changed, such as a lock file, and that belong to your change as they are.',
};

const finishTool = (properties: object): Tool => ({
  name: 'finish',
  description: 'Ends your round with its outcome. Call it last, when you are done.',
  inputSchemaJson: JSON.stringify({ type: 'object', properties, required: ['summary'] }),
  readOnly: false,
});

const refuse = (text: string) => ({ text, refused: true, conclusion: undefined });

interface Options {
  review: boolean;
  needsReport: boolean;
  board: Tool[];
  masker: Masker;
  forward: (call: CallToolRequest) => Promise<CallToolResponse>;
  /** Only a work round has this. */
  advise?: (keep: string[]) => Promise<Advice[]>;
  onFinish: () => void;
}

/** A round's tools: the board's, and `finish` except in a review. It records how the agent used them. */
export class RoundTools {
  /** The outcome that the agent has stated. */
  stated?: Outcome;
  /** The agent has asked a question, so it may leave without an outcome. */
  asked = false;
  /** The summary of a `finish` that was answered with advice. */
  offered?: string;
  private readonly told = new Set<string>();

  constructor(private readonly options: Options) {}

  list(): Tool[] {
    const { board, review, advise } = this.options;
    return review
      ? board
      : [...board, finishTool({ summary: SUMMARY, ...(advise && { keep: KEEP }) })];
  }

  async call(name: string, input: Record<string, unknown>): Promise<CallToolResponse> {
    if (this.stated) return refuse('The round has finished; end your turn.');
    const masked = this.options.masker.mask(input);
    if (name === 'finish') return this.finish(masked);
    const result = await this.options.forward({ name, argumentsJson: JSON.stringify(masked) });
    if (name === 'ask' && !result.refused) this.asked = true;
    return result.conclusion ? this.conclude(result.conclusion) : result;
  }

  private async finish({ summary, keep }: Record<string, unknown>): Promise<CallToolResponse> {
    if (this.options.review) return refuse('A review ends with the tool `verdict`; call that.');
    if (typeof summary !== 'string' || !summary.trim()) {
      return refuse('finish needs a summary; call it again with one.');
    }
    if (this.options.needsReport) {
      const { refused, text } = await this.options.forward({
        name: 'read_report',
        argumentsJson: '{}',
      });
      if (refused)
        return refuse(`${text} Save the report with attach_report, then call finish again.`);
    }
    const paths = [keep].flat().filter((path) => typeof path === 'string');
    const advice = (await this.options.advise?.(paths)) ?? [];
    const news = advice.filter(({ topic }) => !this.told.has(topic));
    for (const { topic } of news) this.told.add(topic);
    if (news.length === 0) return this.conclude({ rejected: false, summary });
    this.offered = summary;
    const texts = news.map(({ text }) => text);
    return refuse(
      ['The round has not finished yet.', ...texts, 'Then call finish again.'].join('\n\n'),
    );
  }

  private conclude({ rejected, summary }: Conclusion): CallToolResponse {
    this.stated ??= outcome(rejected ? Result.REJECTED : Result.SUCCEEDED, summary);
    this.options.onFinish();
    const text = 'The round has finished; end your turn now.';
    return { text, refused: false, conclusion: undefined };
  }
}
