import { type TranscriptEvent, TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { resumable } from '#rpc';
import { client } from '../api/client.js';
import { drained, stdoutClosed } from '../terminal/output.js';

/** Shows one job's transcript. Each read goes on from where the one before it stopped. */
export class TranscriptReader {
  private cursor = '';

  constructor(
    private readonly card: string,
    private readonly job: string,
    private readonly show: (event: TranscriptEvent) => void,
  ) {}

  /** Shows the events that are stored now. */
  read(): Promise<void> {
    return this.showAll(this.open(false, stdoutClosed));
  }

  /** Shows new events until the signal aborts, and resumes after a restart of the server. */
  follow(signal: AbortSignal): Promise<void> {
    const open = () => this.open(true, signal);
    return this.showAll(resumable(open, ({ cursor }) => cursor, signal));
  }

  private open(follow: boolean, signal: AbortSignal) {
    const request = { card: this.card, job: this.job, cursor: this.cursor, follow };
    return client(TranscriptServiceDefinition).readTranscript(request, { signal });
  }

  private async showAll(responses: ReturnType<TranscriptReader['open']>): Promise<void> {
    for await (const { events, cursor } of responses) {
      for (const event of events) this.show(event);
      this.cursor = cursor;
      await drained();
    }
  }
}
