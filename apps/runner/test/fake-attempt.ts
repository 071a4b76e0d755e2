import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Activity } from '#contracts/dispatcher/v1/job';
import { newToken } from '#identity';
import { Refusal } from '#refusal';
import { until } from '#testing';

/** An attempt as the server sees it. */
export class FakeAttempt {
  readonly id = randomUUID();
  readonly token = newToken('round');
  readonly brief;
  readonly messages = [];
  readonly toolCalls = [];
  readonly events = [];
  readonly traceparents = [];
  progress;
  outcome;
  stale = false;
  private readonly reports = new EventEmitter();

  constructor(
    readonly job,
    private readonly send,
    { brief = 'Build the card.', traceparent = '' } = {},
  ) {
    this.brief = {
      text: brief,
      lastMessage: 3,
      commitSubject: 'Finish the card',
      commitTrailers: ['Requested-by: Tester'],
    };
    send({ assignment: { attempt: this.id, token: this.token, job, traceparent } });
  }

  instruct(instruction) {
    this.send({ instruction: { attempt: this.id, ...instruction } });
  }

  tell(text) {
    const number = this.brief.lastMessage + this.messages.length + 1;
    this.messages.push({ number, text });
    this.instruct({ lastMessage: number });
  }

  report({ progress, outcome }, traceparent) {
    if (this.stale) throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', 'It is stale.');
    this.traceparents.push(traceparent);
    this.progress = progress ?? this.progress;
    this.outcome ??= outcome;
    if (outcome) this.reports.emit('ended');
  }

  append(events) {
    for (const event of events) {
      if (event.sequence > this.events.length + 1) throw new Error('An event is missing.');
      this.events[event.sequence - 1] ??= event;
    }
  }

  /** All events of one kind. */
  all(kind) {
    return this.events.map((event) => event[kind]).filter((content) => content !== undefined);
  }

  get output() {
    return this.all('output').join('');
  }

  printed(text) {
    return until(() => this.output.includes(text));
  }

  running() {
    return until(() => this.progress?.activity === Activity.RUNNING);
  }

  /** Nearly every test waits here, so this does not poll. */
  async ended(timeoutMs = 50_000) {
    if (!this.outcome)
      await once(this.reports, 'ended', { signal: AbortSignal.timeout(timeoutMs) });
    return this.outcome;
  }
}
