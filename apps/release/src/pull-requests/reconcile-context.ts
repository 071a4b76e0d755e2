import type { Mirror } from '../git/mirror.js';
import type { ForgeContext, HostedPulls } from './hosted-pulls.js';

/** What one reconcile run over a project works with. */
export interface ReconcileContext extends ForgeContext {
  mirror: Mirror;
  /** Unset for plain git. */
  hosted?: HostedPulls;
}
