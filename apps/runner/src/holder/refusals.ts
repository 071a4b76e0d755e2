import { type Outcome, type RefusedHost, Result } from '#contracts/dispatcher/v1/job';
import { describeRefusal } from '../network/firewall.js';

const MOST_HOSTS = 20;

interface Listeners {
  /** Adds a sentence to the transcript. */
  notice(sentence: string): void;
  tellAgent(text: string): void;
  report(hosts: RefusedHost[]): void;
}

/** The hosts that a job has been refused. The transcript, the card and the agent hear of each once. */
export class Refusals {
  readonly hosts: RefusedHost[] = [];
  private readonly quiet = new Set<string>();

  constructor(private readonly listeners: Listeners) {}

  readonly add = (refusal: RefusedHost, quiet = false): void => {
    const { hosts, listeners } = this;
    const host = describeRefusal(refusal);
    if (quiet) {
      if (this.quiet.has(host) || this.quiet.size >= MOST_HOSTS) return;
      this.quiet.add(host);
      return listeners.notice(`Refused a connection to ${host}.`);
    }
    if (hosts.length >= MOST_HOSTS || hosts.some(({ entry }) => entry === refusal.entry)) return;
    hosts.push(refusal);
    listeners.notice(
      `Refused a connection to ${host}, which this project does not allow; an owner can allow it.`,
    );
    listeners.tellAgent(
      `Yardmaster refused a connection to ${host}, because this project does not allow that host. The card shows this, and an owner can allow it there. Do not look for a way around it: go on without the host if you can, and otherwise ask a person.`,
    );
    listeners.report([...hosts]);
  };

  /** A command that failed after a refusal has not judged the commit, and would fail the same way again. */
  explain(ran: Outcome): Outcome {
    const failed = ran.result === Result.REJECTED || ran.result === Result.FAILED;
    if (!failed || this.hosts.length === 0) return ran;
    const hosts = this.hosts.map(describeRefusal).join(', ');
    return {
      ...ran,
      result: Result.FAILED,
      summary: `The job failed after it was refused ${hosts}; an owner can allow that, or deny it for good. ${ran.summary}`,
      needsPerson: true,
      hostRefused: true,
    };
  }
}
