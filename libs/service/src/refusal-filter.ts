import { Catch, type RpcExceptionFilter } from '@nestjs/common';
import { throwError } from 'rxjs';
import { Refusal } from '#refusal';
import { statusOfRefusal } from '#rpc';
import { Settings } from '#settings';
import { Logger } from '#telemetry';

/** Turns whatever a handler throws into a gRPC status. Only a Refusal's words reach the caller. */
@Catch()
export class RefusalFilter implements RpcExceptionFilter {
  constructor(
    private readonly logger: Logger,
    private readonly settings: Settings,
  ) {}

  catch(error: unknown) {
    const refusal = error instanceof Refusal ? error : this.fault(error);
    return throwError(() => statusOfRefusal(refusal));
  }

  private fault(err: unknown): Refusal {
    this.logger.error({ err }, 'A call failed');
    const sentence = `The ${this.settings.service} service failed; try again, and see its log if it keeps failing.`;
    return new Refusal('INTERNAL', 'INTERNAL', sentence);
  }
}
