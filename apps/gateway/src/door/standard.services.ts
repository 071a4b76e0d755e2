import { toBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import type { Server, ServerDuplexStream, ServiceDefinition } from '@grpc/grpc-js';
import type { PackageDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#refusal';
import { statusOfRefusal } from '#rpc';
import { authorise, Shutdown } from '#service';
import { Admission } from '../rate-limits/admission.js';
import { readContracts, readDescriptors } from './api.js';
import { arrivalOfCall } from './arrival.js';
import { Health } from './health.js';

type Call = ServerDuplexStream<unknown, unknown>;
type Handler = (call: Call) => void;

/** gRPC's own two services. Their libraries do the answering, behind the rules of the door. */
@Injectable()
export class StandardServices {
  constructor(
    readonly health: Health,
    private readonly admission: Admission,
    private readonly shutdown: Shutdown,
  ) {}

  /** For anyone. */
  addHealth(server: Server): void {
    this.health.grpc.addToServer({
      addService: (definition, handlers) => {
        const watch = handlers.watch as Handler;
        const ending = (call: Call) => watch(this.endingAtStop(call));
        server.addService(definition, { ...handlers, watch: ending });
      },
    });
  }

  /** For people and keys, in both versions of the protocol. */
  addReflection(server: Server): void {
    new ReflectionService(descriptors()).addToServer({
      addService: (definition: ServiceDefinition, handlers: { ServerReflectionInfo: Handler }) =>
        server.addService(definition, {
          ServerReflectionInfo: (call: Call) => {
            this.admit(this.endingAtStop(call))
              .then(() => handlers.ServerReflectionInfo(call))
              .catch((error: unknown) => refuse(call, error));
          },
        }),
    });
  }

  private async admit(call: Call): Promise<void> {
    const method = { name: 'ServerReflectionInfo' };
    const caller = await this.admission.admit({ method, ...arrivalOfCall(call) });
    authorise(caller, { person: true, key: true }, {});
  }

  private endingAtStop(call: Call): Call {
    const over = new AbortController();
    call.once('cancelled', () => over.abort()).once('finish', () => over.abort());
    this.shutdown.onStop(over.signal, (refusal) => refuse(call, refusal));
    return call;
  }
}

function refuse(call: Call, error: unknown): void {
  call.emit('error', error instanceof Refusal ? statusOfRefusal(error) : error);
}

/** Of what proto-loader would make, reflection reads only each entry's `fileDescriptorProtos`. */
function descriptors(): PackageDefinition {
  const own = [...readContracts().files].map(({ proto }) => proto);
  // The health library's own descriptors come from proto-loader, and buf rejects them.
  const fileDescriptorProtos = [...own, ...readDescriptors('health').file].map((file) =>
    toBinary(FileDescriptorProtoSchema, { ...file, sourceCodeInfo: undefined }),
  );
  return { contracts: { fileDescriptorProtos } } as unknown as PackageDefinition;
}
