// Reads the API from the built program: the protos' descriptors, and each RPC's @Allow.
import {
  type AnyDesc,
  createFileRegistry,
  type DescExtension,
  type DescFile,
  type DescOneof,
  fromBinary,
} from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import type { Type } from '@nestjs/common';
import { readdirSync, readFileSync } from 'node:fs';
import type { Access } from '#service';

export type Commented = Exclude<AnyDesc, DescFile | DescOneof | DescExtension>;

const root = new URL('../../', import.meta.url);

export function readServices() {
  const bytes = readFileSync(new URL('libs/contracts/generated/descriptors.binpb', root));
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, bytes));
  return [...registry].filter((each) => each.kind === 'service');
}

/**
 * Returns the RPCs that a person or a key can call, each with its rule. The rest are for
 * Yardmaster's own parts.
 */
export async function readPublicRpcs() {
  const { Allow, definitionServedBy, purgeController } = await import('#service');
  // Every service gets this controller from the library.
  const purge = purgeController('board');
  const controllers = new Map([[definitionServedBy(purge)?.fullName, purge]]);
  for (const path of readdirSync(new URL('apps', root), { recursive: true, encoding: 'utf8' })) {
    if (!path.endsWith('.controller.ts')) continue;
    const built = new URL(`dist/apps/${path.replace(/ts$/, 'js')}`, root);
    const module = (await import(built.href)) as Record<string, Type>;
    for (const each of Object.values(module)) {
      controllers.set(definitionServedBy(each)?.fullName, each);
    }
  }
  return readServices()
    .flatMap(({ methods }) => methods)
    .map((method) => {
      const controller = controllers.get(method.parent.typeName);
      if (!controller) throw new Error(`No NAME.controller.ts serves ${method.parent.typeName}.`);
      const handler = Reflect.get(controller.prototype as object, method.localName) as object;
      return { method, access: Reflect.getMetadata(Allow.KEY, handler) as Access };
    })
    .filter(({ access }) => access.person || access.key || access.nobody);
}

/** Returns the comment above a service, an RPC, a message, an enum, or a member of one, as one line. */
export function commentOf(described: Commented) {
  const path = String(pathOf(described));
  const place = fileOf(described).proto.sourceCodeInfo?.location.find(
    (each) => String(each.path) === path,
  );
  return (place?.leadingComments ?? '').replace(/\s+/g, ' ').trim();
}

/** A comment's place is given in the field numbers of descriptor.proto. */
function pathOf(described: Commented): number[] {
  const { kind, proto } = described;
  const parent = kind === 'service' ? undefined : described.parent;
  const places: Record<typeof kind, [number, string]> = {
    service: [6, 'service'],
    rpc: [2, 'method'],
    message: parent ? [3, 'nestedType'] : [4, 'messageType'],
    field: [2, 'field'],
    enum: [parent ? 4 : 5, 'enumType'],
    enum_value: [2, 'value'],
  };
  const [number, list] = places[kind];
  const owner = parent ?? fileOf(described);
  const siblings = Reflect.get(owner.proto, list) as unknown[];
  return [...(parent ? pathOf(parent) : []), number, siblings.indexOf(proto)];
}

const fileOf = (described: Commented) => ('file' in described ? described : described.parent).file;
