// What the built program says of its API: the protos' descriptors, and each RPC's @Allow.
import { createFileRegistry, fromBinary } from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { readdirSync, readFileSync } from 'node:fs';

const root = new URL('../../', import.meta.url);

export function readServices() {
  const bytes = readFileSync(new URL('libs/contracts/generated/descriptors.binpb', root));
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, bytes));
  return [...registry].filter(({ kind }) => kind === 'service');
}

/** The RPCs that a person or a key can call, each with its rule. The rest are for Yardmaster's own parts. */
export async function readPublicRpcs() {
  const { Allow, definitionServedBy, purgeController } = await import('#service');
  // Every service gets this one from the library.
  const purge = purgeController('board');
  const controllers = new Map([[definitionServedBy(purge).fullName, purge]]);
  for (const path of readdirSync(new URL('apps', root), { recursive: true })) {
    if (!path.endsWith('.controller.ts')) continue;
    const module = await import(new URL(`dist/apps/${path.replace(/ts$/, 'js')}`, root));
    for (const each of Object.values(module)) {
      controllers.set(definitionServedBy(each)?.fullName, each);
    }
  }
  return readServices()
    .flatMap(({ methods }) => methods)
    .map((method) => {
      const controller = controllers.get(method.parent.typeName);
      if (!controller) throw new Error(`No NAME.controller.ts serves ${method.parent.typeName}.`);
      return {
        method,
        access: Reflect.getMetadata(Allow.KEY, controller.prototype[method.localName]),
      };
    })
    .filter(({ access }) => access.person || access.key || access.nobody);
}

/** The comment above a service, an RPC, a message, an enum, or a member of one, as one line. */
export function commentOf(described) {
  let { file, parent } = described;
  for (; !file; parent = parent.parent) file = parent.file;
  const path = String(pathOf(described));
  const place = file.proto.sourceCodeInfo?.location.find((each) => String(each.path) === path);
  return (place?.leadingComments ?? '').replace(/\s+/g, ' ').trim();
}

/** A comment's place is given in the field numbers of descriptor.proto. */
function pathOf({ kind, proto, parent, file }) {
  const [number, list] = {
    service: [6, 'service'],
    rpc: [2, 'method'],
    message: parent ? [3, 'nestedType'] : [4, 'messageType'],
    field: [2, 'field'],
    enum: [parent ? 4 : 5, 'enumType'],
    enum_value: [2, 'value'],
  }[kind];
  return [...(parent ? pathOf(parent) : []), number, (parent ?? file).proto[list].indexOf(proto)];
}
