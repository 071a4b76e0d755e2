import { createClient } from '@connectrpc/connect';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { transport } from '../api/clients.js';

export const fleet = createClient(FleetService, transport);

/** Runners and the queue are polled, because no stream reports their changes. */
export const polling = { refetchInterval: 3000 };
