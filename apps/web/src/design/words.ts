import { type Timestamp, timestampDate } from '@bufbuild/protobuf/wkt';
import type { Spending } from '#browser-contracts/board/v1/card';

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const shortCommit = (commit: string) => commit.slice(0, 7);

export const dateAndTime = (time?: Timestamp) =>
  time &&
  timestampDate(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const compact = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumFractionDigits: 1,
});

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? 'under $0.01' : `$${amount.toFixed(2)}`;
}

/** A cost that no program has reported is shown as unknown, never as zero. */
export function costOf({ rounds, costUsd, roundsOfUnknownCost: unknown }: Spending): string {
  if (unknown === 0) return dollars(costUsd);
  if (unknown === rounds) return 'cost unknown';
  return `${dollars(costUsd)} plus ${countOf(unknown, 'round')} of unknown cost`;
}

export function tokensOf({ rounds, tokens }: Spending): string {
  return rounds > 0 && tokens === 0 ? 'tokens unknown' : `${compact.format(tokens)} tokens`;
}
