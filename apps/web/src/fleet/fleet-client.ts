import { createClient } from '@connectrpc/connect';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { transport } from '../api/clients.js';

export const fleet = createClient(FleetService, transport);

/** No stream tells of runners or of the queue. */
export const polling = { refetchInterval: 3000 };
