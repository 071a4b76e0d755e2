import { pbkdf2Sync } from 'node:crypto';
import type { Program as Offer } from '#contracts/dispatcher/v1/runner';
import { Refusal } from '#refusal';
import { pickVariables } from '../sandbox/environment.js';
import type { KeyStore } from './key-store.js';
import type { Connection, SignIn } from './sign-in.js';

/** This makes it expensive to guess a key that a person chose. */
const ITERATIONS = 50_000;

/** A refused credential is tried again, since it may have been renewed or switched on elsewhere. */
export const RETRY_REFUSED_MS = 15 * 60_000;

/** One program's sign-in on a runner. The stored keys are read anew each time, so a login counts at once. */
export class Account {
  private readonly startedAt = Date.now();
  private digest?: { keys: string; value: string };
  private refusal?: { sentence: string; time: number; keysChangedAt: number };

  constructor(
    readonly signIn: SignIn,
    readonly store: KeyStore,
    /** The sentence for a runner that has no sign-in. */
    private readonly missing: string,
  ) {}

  /** The connection for a round, or the sentence with which rounds wait for a sign-in. */
  connect(): Connection | string {
    const { refusal } = this;
    const stands =
      refusal?.keysChangedAt === this.store.changedAt &&
      Date.now() < refusal.time + RETRY_REFUSED_MS;
    const connection = this.signIn.connect(this.store.read());
    return connection && stands ? refusal.sentence : (connection ?? this.missing);
  }

  /** An attempt that is older than the last login, or than this process, may have had another key. */
  noteRefusal(sentence: string, attemptStart: number): void {
    const keysChangedAt = this.store.changedAt;
    const mayBeOld = attemptStart < this.startedAt || isBetween(keysChangedAt, attemptStart);
    if (!mayBeOld) this.refusal = { sentence, time: Date.now(), keysChangedAt };
  }

  offer(): Omit<Offer, 'name'> {
    try {
      const connection = this.connect();
      if (typeof connection === 'string') return { signInHint: connection, needsSignIn: true };
      return { account: this.digestOf(connection), signInSource: connection.source };
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  }

  /** Every key that the runner has for the program, in use or not. */
  keys(): string[] {
    const keys = Object.values(pickVariables(this.signIn.variables));
    try {
      const stored = this.store.read();
      keys.push(...Object.values(stored).flatMap((key) => key ?? []));
      keys.push(...(this.signIn.connect(stored)?.keys ?? []));
    } catch (error) {
      // The offer reports a bad setting, which must not stop other programs' pushes.
      if (!(error instanceof Refusal)) throw error;
    }
    return [...new Set(keys)];
  }

  /** The digest is the same on every runner with these keys. Without a key, the account is the runner's own. */
  private digestOf(connection: Connection): string | undefined {
    const keys = connection.keys.join('\n');
    if (!keys) return undefined;
    if (this.digest?.keys !== keys) {
      const value = pbkdf2Sync(keys, 'yardmaster', ITERATIONS, 12, 'sha256').toString('hex');
      this.digest = { keys, value };
    }
    return this.digest.value;
  }
}

/** A file's time may lie in the future, after the clock was set back. */
const isBetween = (time: number, start: number) => start < time && time <= Date.now();
