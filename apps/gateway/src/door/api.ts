import {
  createFileRegistry,
  type DescMethod,
  type FileRegistry,
  fromBinary,
} from '@bufbuild/protobuf';
import { type FileDescriptorSet, FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { readFileSync } from 'node:fs';
import { packagePath } from '#installation';

/** The same as behind the door. It leaves room for the services' own, smaller limits to be named. */
export const LARGEST_REQUEST_BYTES = 4 * 1024 * 1024;

export function readDescriptors(name: 'descriptors' | 'health'): FileDescriptorSet {
  const bytes = readFileSync(packagePath(`libs/contracts/generated/${name}.binpb`));
  return fromBinary(FileDescriptorSetSchema, bytes);
}

let contracts: FileRegistry | undefined;

export function readContracts(): FileRegistry {
  return (contracts ??= createFileRegistry(readDescriptors('descriptors')));
}

/** Every RPC in the contracts. The door knows none by name: each service decides who may call. */
export function readApi(): DescMethod[] {
  return [...readContracts()].flatMap((type) => (type.kind === 'service' ? type.methods : []));
}

export function nameOf(method: DescMethod): string {
  return `${method.parent.typeName}/${method.name}`;
}

export function streamsRequests({ methodKind }: DescMethod): boolean {
  return methodKind === 'client_streaming' || methodKind === 'bidi_streaming';
}
