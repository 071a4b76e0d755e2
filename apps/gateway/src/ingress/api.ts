import {
  createFileRegistry,
  type DescMethod,
  type FileRegistry,
  fromBinary,
} from '@bufbuild/protobuf';
import { type FileDescriptorSet, FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { readFileSync } from 'node:fs';
import { packagePath } from '#installation';

/** The services accept the same size, so their own smaller limits can be reported by name. */
export const LARGEST_REQUEST_BYTES = 4 * 1024 * 1024;

export function readDescriptors(name: 'descriptors' | 'health'): FileDescriptorSet {
  const bytes = readFileSync(packagePath(`libs/contracts/generated/${name}.binpb`));
  return fromBinary(FileDescriptorSetSchema, bytes);
}

let contracts: FileRegistry | undefined;

export function readContracts(): FileRegistry {
  return (contracts ??= createFileRegistry(readDescriptors('descriptors')));
}

/** Lists every RPC in the contracts. The proxy forwards all, and each service authorises its own. */
export function readApi(): DescMethod[] {
  return [...readContracts()].flatMap((type) => (type.kind === 'service' ? type.methods : []));
}

export function nameOf(method: DescMethod): string {
  return `${method.parent.typeName}/${method.name}`;
}

export function streamsRequests({ methodKind }: DescMethod): boolean {
  return methodKind === 'client_streaming' || methodKind === 'bidi_streaming';
}
