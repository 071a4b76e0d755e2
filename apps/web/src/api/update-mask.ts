import type { DescMessage } from '@bufbuild/protobuf';

/** Names the fields that a change has, those that it sets to undefined included. */
export function maskOf(schema: DescMessage, change: object) {
  const changed = schema.fields.filter(({ localName }) => localName in change);
  return { paths: changed.map(({ name }) => name) };
}
