import { type Timestamp, timestampDate } from '@bufbuild/protobuf/wkt';

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const shortCommit = (commit: string) => commit.slice(0, 7);

export const dateAndTime = (time?: Timestamp) =>
  time &&
  timestampDate(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
