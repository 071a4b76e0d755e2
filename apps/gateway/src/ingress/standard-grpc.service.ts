import { toBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import type { Server, ServerDuplexStream, ServiceDefinition } from '@grpc/grpc-js';
import type { PackageDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#refusal';
import { statusOfRefusal } from '#rpc';
import { authorise, Shutdown } from '#service';
import { AdmissionService } from '../authentication/admission.service.js';
import { readContracts, readDescriptors } from './api.js';
import { metadataOfCall } from './call-metadata.js';
import { HealthService } from './health.service.js';

type Call = ServerDuplexStream<unknown, unknown>;
type Handler = (call: Call) => void;

/** Adds gRPC's standard health and reflection services, under the gateway's access rules. */
@Injectable()
export class StandardGrpcService {
  constructor(
    readonly health: HealthService,
    private readonly admission: AdmissionService,
    private readonly shutdown: Shutdown,
  ) {}

  /** Anyone may call the health service. */
  addHealth(server: Server): void {
    this.health.grpc.addToServer({
      addService: (definition, handlers) => {
        const watch = handlers.watch as Handler;
        const ending = (call: Call) => watch(this.endOnShutdown(call));
        server.addService(definition, { ...handlers, watch: ending });
      },
    });
  }

  /** Only people and keys may use reflection. Both versions of the protocol are served. */
  addReflection(server: Server): void {
    new ReflectionService(descriptors()).addToServer({
      addService: (definition: ServiceDefinition, handlers: { ServerReflectionInfo: Handler }) =>
        server.addService(definition, {
          ServerReflectionInfo: (call: Call) => {
            this.admit(this.endOnShutdown(call))
              .then(() => handlers.ServerReflectionInfo(call))
              .catch((error: unknown) => refuse(call, error));
          },
        }),
    });
  }

  private async admit(call: Call): Promise<void> {
    const method = { name: 'ServerReflectionInfo' };
    const caller = await this.admission.admit({ method, ...metadataOfCall(call) });
    authorise(caller, { person: true, key: true }, {});
  }

  private endOnShutdown(call: Call): Call {
    const finished = new AbortController();
    call.once('cancelled', () => finished.abort()).once('finish', () => finished.abort());
    this.shutdown.onStop(finished.signal, (refusal) => refuse(call, refusal));
    return call;
  }
}

function refuse(call: Call, error: unknown): void {
  call.emit('error', error instanceof Refusal ? statusOfRefusal(error) : error);
}

/** Imitates proto-loader's output, of which reflection reads only `fileDescriptorProtos`. */
function descriptors(): PackageDefinition {
  const own = [...readContracts().files].map(({ proto }) => proto);
  // The health library's own descriptors come from proto-loader, and buf rejects them.
  const fileDescriptorProtos = [...own, ...readDescriptors('health').file].map((file) =>
    toBinary(FileDescriptorProtoSchema, { ...file, sourceCodeInfo: undefined }),
  );
  return { contracts: { fileDescriptorProtos } } as unknown as PackageDefinition;
}
