import { randomUUID } from 'node:crypto';
import * as api from '#contracts/gateway/v1/passkey';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { LoginService } from '../logins/login.service.js';
import { readName } from '../people/name.js';
import { lockActive, ownOrNamed } from '../people/person-queries.js';
import { PasskeyEntity } from './passkey.entity.js';
import { RelyingParty } from './relying-party.service.js';

const MOST_PASSKEYS = 20;

type Person = CallerOf<'person'>;

@Serves(api.PasskeyServiceDefinition)
export class PasskeyController implements Handlers<api.PasskeyServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly relyingParty: RelyingParty,
    private readonly logins: LoginService,
  ) {}

  @Allow({ person: true })
  async beginAddPasskey(_request: unknown, caller: Person) {
    const existing = await this.database.manager.findBy(PasskeyEntity, { personId: caller.id });
    mustBeUnderLimit(existing.length);
    return this.relyingParty.optionsToAdd(caller, existing);
  }

  @Allow({ person: true })
  async finishAddPasskey(request: api.FinishAddPasskeyRequest, { id: personId }: Person) {
    const name = readName(request.name || 'Passkey');
    const { id, publicKey, counter } = await this.relyingParty.verifyAdded(
      request.responseJson,
      personId,
    );
    const row: PasskeyEntity = {
      ...{ id: randomUUID(), personId, name, createTime: new Date(), lastUseTime: null },
      ...{ credentialId: id, publicKey: Buffer.from(publicKey), counter },
    };
    await this.database.transaction(async (tx) => {
      await lockActive(tx, personId);
      mustBeUnderLimit(await tx.countBy(PasskeyEntity, { personId }));
      if (await tx.existsBy(PasskeyEntity, { credentialId: id })) {
        const sentence = 'This passkey has been added already; make another.';
        throw new Refusal('ALREADY_EXISTS', 'PASSKEY_TAKEN', sentence);
      }
      await tx.insert(PasskeyEntity, row);
    });
    return passkeyOf(row);
  }

  @Allow({ person: true })
  async listPasskeys({ person }: api.ListPasskeysRequest, caller: Person) {
    const { manager } = this.database;
    const where = { personId: await ownOrNamed(manager, caller, person) };
    const rows = await manager.find(PasskeyEntity, { where, order: { createTime: 'ASC' } });
    return { passkeys: rows.map(passkeyOf) };
  }

  @Allow({ person: true })
  async removePasskey({ passkey: id }: api.RemovePasskeyRequest, caller: Person) {
    const where = caller.admin ? { id } : { id, personId: caller.id };
    if ((await this.database.manager.delete(PasskeyEntity, where)).affected) return;
    const sentence = `You have no passkey with the id "${id}"; it may have been removed already.`;
    throw new Refusal('NOT_FOUND', 'NO_PASSKEY', sentence);
  }

  @Allow({ nobody: true, person: true })
  beginPasskeySignIn() {
    return this.relyingParty.optionsToSignIn();
  }

  @Allow({ nobody: true, person: true })
  async finishPasskeySignIn({ responseJson }: api.FinishPasskeySignInRequest) {
    const { id, personId, counter } = await this.relyingParty.verifySignIn(responseJson);
    return this.database.transaction(async (tx) => {
      const login = await this.logins.create(tx, personId);
      await tx.update(PasskeyEntity, id, { counter, lastUseTime: new Date() });
      return login;
    });
  }
}

function mustBeUnderLimit(count: number): void {
  if (count < MOST_PASSKEYS) return;
  const sentence = `You have reached the limit of ${MOST_PASSKEYS} passkeys; remove one first.`;
  throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
}

function passkeyOf({ id, name, createTime, lastUseTime }: PasskeyEntity): api.Passkey {
  return { id, name, createTime, lastUseTime: lastUseTime ?? undefined };
}
