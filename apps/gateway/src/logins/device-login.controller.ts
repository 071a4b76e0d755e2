import { randomInt } from 'node:crypto';
import { MoreThan } from 'typeorm';
import {
  type BeginDeviceLoginRequest,
  type ConfirmDeviceLoginRequest,
  DeviceLoginServiceDefinition,
  type GetDeviceLoginRequest,
} from '#contracts/gateway/v1/device_login';
import { Database } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { DoorSettings } from '../door/door.settings.js';
import { readName } from '../people/name.js';
import { GatewaySettings } from '../settings.js';
import { DeviceLoginRow, LoginRow } from './login.entity.js';
import { Logins } from './logins.js';

/** With no vowels a code spells no word, and nothing in it looks like a digit. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';

const fourLetters = () =>
  Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
const hashCode = (code: string) => hashToken(code.toUpperCase().replace(/[\s-]/g, ''));

@Serves(DeviceLoginServiceDefinition)
export class DeviceLoginController implements Handlers<DeviceLoginServiceDefinition> {
  private readonly lifetimeMs: number;

  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly door: DoorSettings,
    settings: GatewaySettings,
  ) {
    this.lifetimeMs = settings.DEVICE_CODE_LIFETIME_MS;
  }

  /** The link holds no code, so that nobody can be signed in by sending someone a link to click. */
  @Allow({ nobody: true, person: true })
  async beginDeviceLogin({ device }: BeginDeviceLoginRequest) {
    const token = newToken('login');
    const code = `${fourLetters()}-${fourLetters()}`;
    await this.database.manager.insert(DeviceLoginRow, {
      tokenHash: hashToken(token),
      codeHash: hashCode(code),
      device: readName(device),
      expireTime: new Date(Date.now() + this.lifetimeMs),
    });
    return { token, code, url: `${this.door.publicUrl.origin}/cli` };
  }

  @Allow({ nobody: true, person: true })
  async getDeviceLogin({ token }: GetDeviceLoginRequest) {
    const { manager } = this.database;
    const where = { tokenHash: hashToken(token), expireTime: MoreThan(new Date()) };
    // In this order, a confirmation between the two reads is not taken for an expiry.
    const waiting = await manager.findOneBy(DeviceLoginRow, where);
    const found = waiting ?? (await manager.findOneBy(LoginRow, where));
    if (found) return { device: found.device, confirmed: !waiting, expireTime: found.expireTime };
    const sentence = 'The code was not confirmed in time; run `yardmaster login` again.';
    throw new Refusal('NOT_FOUND', 'BAD_CODE', sentence);
  }

  @Allow({ person: true })
  confirmDeviceLogin({ code }: ConfirmDeviceLoginRequest, caller: CallerOf<'person'>) {
    return this.database.transaction(async (tx) => {
      const waiting = await tx.findOne(DeviceLoginRow, {
        where: { codeHash: hashCode(code), expireTime: MoreThan(new Date()) },
        lock: { mode: 'pessimistic_write' },
      });
      if (!waiting) {
        const sentence =
          'No terminal is waiting with this code; check it, or run `yardmaster login` again.';
        throw new Refusal('NOT_FOUND', 'BAD_CODE', sentence);
      }
      const { tokenHash, device } = waiting;
      await tx.delete(DeviceLoginRow, { tokenHash });
      const expireTime = await this.logins.derive(tx, caller, { tokenHash, device });
      return { device, confirmed: true, expireTime };
    });
  }
}
