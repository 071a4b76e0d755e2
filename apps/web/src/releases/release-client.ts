import { ReleaseService } from '#browser-contracts/release/v1/release';
import { clientOf } from '../api/clients.js';

export const releases = clientOf(ReleaseService);
