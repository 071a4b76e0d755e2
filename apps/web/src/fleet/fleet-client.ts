import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { clientOf } from '../api/clients.js';

export const fleet = clientOf(FleetService);

/** Runners and the queue are polled, because no stream reports their changes. */
export const polling = { refetchInterval: 3000 };
