import type { ColumnOptions } from 'typeorm';
import { encode, type MessageType } from '#rpc';

/** A column that holds a protobuf message, so that old rows stay readable as its fields change. */
export function messageColumn<T>(type: MessageType<T>): ColumnOptions {
  return {
    type: 'bytea',
    transformer: {
      to: (message?: T | null) => (message ? encode(type, message) : null),
      from: (bytes: Buffer | null) => bytes && type.decode(bytes),
    },
  };
}
