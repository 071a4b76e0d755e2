import type { PackageDefinition } from '@grpc/proto-loader';
import { encode, type MethodDefinition, type ServiceDefinition } from '#rpc';

/** ts-proto's definitions in the form that Nest's gRPC server loads. */
export function packageDefinition(services: ServiceDefinition[]): PackageDefinition {
  const entries = services.map(({ fullName, methods }) => [
    fullName,
    Object.fromEntries(Object.values(methods).map((each) => [each.name, wire(fullName, each)])),
  ]);
  return Object.fromEntries(entries) as PackageDefinition;
}

function wire(service: string, method: MethodDefinition) {
  const { name, requestType, responseType, requestStream, responseStream } = method;
  return {
    path: `/${service}/${name}`,
    requestStream,
    responseStream,
    requestDeserialize: (bytes: Buffer) => withoutNul(requestType.decode(bytes)),
    responseSerialize: (response: unknown) => encode(responseType, response),
  };
}

/** Replaces NUL characters, which programs do print and which Postgres cannot store in text. */
function withoutNul(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\uFFFD');
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const fields = value as Record<string, unknown>;
  for (const name of Object.keys(fields)) fields[name] = withoutNul(fields[name]);
  return value;
}
