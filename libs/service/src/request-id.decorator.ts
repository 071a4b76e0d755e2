import { Reflector } from '@nestjs/core';
import type { MethodDefinition } from '#rpc';

/** For a handler that stores the request's id with what it makes, and so knows a repeat for good. */
export const StoresRequestId = Reflector.createDecorator<void, true>({ transform: () => true });

/** Any other handler whose request has an id is called through `RequestIds`. */
export function needsRequestIds({ requestType }: MethodDefinition, handler: object): boolean {
  const takesOne = 'requestId' in (requestType.create() as object);
  return takesOne && !Reflect.hasMetadata(StoresRequestId.KEY, handler);
}
