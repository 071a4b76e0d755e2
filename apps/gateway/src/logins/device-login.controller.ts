import { randomInt } from 'node:crypto';
import { MoreThan } from 'typeorm';
import * as api from '#contracts/gateway/v1/device_login';
import { Database } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { readName } from '../people/name.js';
import { GatewaySettings } from '../settings.js';
import { DeviceLoginEntity, LoginEntity } from './login.entity.js';
import { LoginService } from './login.service.js';

/** With no vowels a code spells no word, and nothing in it looks like a digit. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';

const fourLetters = () =>
  Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
const hashCode = (code: string) => hashToken(code.toUpperCase().replace(/[\s-]/g, ''));

@Serves(api.DeviceLoginServiceDefinition)
export class DeviceLoginController implements Handlers<api.DeviceLoginServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly logins: LoginService,
    private readonly settings: GatewaySettings,
  ) {}

  /** The URL holds no code, so an attacker cannot get a terminal confirmed by sending a link. */
  @Allow({ nobody: true, person: true })
  async beginDeviceLogin({ device }: api.BeginDeviceLoginRequest) {
    const token = newToken('login');
    const code = `${fourLetters()}-${fourLetters()}`;
    await this.database.manager.insert(DeviceLoginEntity, {
      tokenHash: hashToken(token),
      codeHash: hashCode(code),
      device: readName(device),
      expireTime: new Date(Date.now() + this.settings.DEVICE_CODE_LIFETIME_MS),
    });
    return { token, code, url: `${this.settings.publicUrl.origin}/cli` };
  }

  @Allow({ nobody: true, person: true })
  async getDeviceLogin({ token }: api.GetDeviceLoginRequest) {
    const { manager } = this.database;
    const where = { tokenHash: hashToken(token), expireTime: MoreThan(new Date()) };
    // Read in this order, so that a confirmation between the two reads does not look like expiry.
    const waiting = await manager.findOneBy(DeviceLoginEntity, where);
    const found = waiting ?? (await manager.findOneBy(LoginEntity, where));
    if (found) return { device: found.device, confirmed: !waiting, expireTime: found.expireTime };
    const sentence = 'The code was not confirmed in time; run `yardmaster login` again.';
    throw new Refusal('NOT_FOUND', 'BAD_CODE', sentence);
  }

  @Allow({ person: true })
  confirmDeviceLogin({ code }: api.ConfirmDeviceLoginRequest, caller: CallerOf<'person'>) {
    return this.database.transaction(async (tx) => {
      const waiting = await tx.findOne(DeviceLoginEntity, {
        where: { codeHash: hashCode(code), expireTime: MoreThan(new Date()) },
        lock: { mode: 'pessimistic_write' },
      });
      if (!waiting) {
        const sentence =
          'No terminal is waiting with this code; check it, or run `yardmaster login` again.';
        throw new Refusal('NOT_FOUND', 'BAD_CODE', sentence);
      }
      const { tokenHash, device } = waiting;
      await tx.delete(DeviceLoginEntity, { tokenHash });
      const expireTime = await this.logins.derive(tx, caller, { tokenHash, device });
      return { device, confirmed: true, expireTime };
    });
  }
}
