import { Injectable } from '@nestjs/common';
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from '@simplewebauthn/server';
import { isIP } from 'node:net';
import type { PasskeyOptions } from '#contracts/gateway/v1/passkey';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { isLoopback } from '#rpc';
import { Logger } from '#telemetry';
import { GatewaySettings } from '../settings.js';
import { PasskeyEntity } from './passkey.entity.js';

const CHALLENGE_MS = 600_000;

/** The library loads lazily: it costs 250 ms and 25 MB, and many installations never need it. */
const library = () => import('@simplewebauthn/server');

/** Browsers allow passkeys only under a host name, and over https unless that is localhost. */
export function passkeySiteOf(publicUrl: URL): URL | undefined {
  const host = publicUrl.hostname.replace(/[[\]]/g, '');
  if (isLoopback(host)) return Object.assign(new URL(publicUrl), { hostname: 'localhost' });
  return publicUrl.protocol === 'https:' && !isIP(host) ? publicUrl : undefined;
}

/** The server's side of WebAuthn: it sets challenges, and checks the responses. */
@Injectable()
export class RelyingParty {
  /** Unset if passkeys are off, as with single sign-on, where they would bypass the provider. */
  readonly site?: URL;

  constructor(
    private readonly database: Database,
    private readonly logger: Logger,
    settings: GatewaySettings,
  ) {
    if (!settings.OIDC_ISSUER) this.site = passkeySiteOf(settings.publicUrl);
  }

  async optionsToAdd({ id, name }: CallerOf<'person'>, existing: PasskeyEntity[]) {
    const { generateRegistrationOptions } = await library();
    const options = await generateRegistrationOptions({
      rpName: 'Yardmaster',
      rpID: this.expected().expectedRPID,
      userID: new TextEncoder().encode(id),
      userName: name,
      userDisplayName: name,
      excludeCredentials: existing.map(({ credentialId }) => ({ id: credentialId })),
      authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
    });
    return this.remember(options, id);
  }

  async optionsToSignIn() {
    const { generateAuthenticationOptions } = await library();
    const rpID = this.expected().expectedRPID;
    return this.remember(
      await generateAuthenticationOptions({ rpID, userVerification: 'required' }),
      '',
    );
  }

  verifyAdded(responseJson: string, person: string) {
    const expected = this.expected(person);
    return this.verify(async () => {
      const { verifyRegistrationResponse } = await library();
      const response = JSON.parse(responseJson) as RegistrationResponseJSON;
      const { registrationInfo } = await verifyRegistrationResponse({ ...expected, response });
      return registrationInfo?.credential;
    });
  }

  /** Returns the passkey that has signed, with its new counter. */
  verifySignIn(responseJson: string): Promise<PasskeyEntity> {
    const expected = this.expected();
    return this.verify(async () => {
      const { verifyAuthenticationResponse } = await library();
      const response = JSON.parse(responseJson) as AuthenticationResponseJSON;
      const credentialId = String(response.id);
      const passkey = await this.database.manager.findOneBy(PasskeyEntity, { credentialId });
      if (!passkey) {
        const sentence =
          'This passkey has been removed here; choose another, or sign in with a link.';
        throw new Refusal('PERMISSION_DENIED', 'NO_PASSKEY', sentence);
      }
      const { publicKey, counter } = passkey;
      const credential = { id: credentialId, publicKey: new Uint8Array(publicKey), counter };
      const outcome = await verifyAuthenticationResponse({ ...expected, response, credential });
      if (!outcome.verified) return undefined;
      return { ...passkey, counter: outcome.authenticationInfo.newCounter };
    });
  }

  /** The origin includes the port, so a page that an agent serves on localhost is refused. */
  private expected(person = '') {
    if (!this.site) {
      const sentence =
        'Passkeys need a host name with https, and no single sign-on; sign in another way.';
      throw new Refusal('FAILED_PRECONDITION', 'NO_PASSKEYS', sentence);
    }
    return {
      expectedOrigin: this.site.origin,
      expectedRPID: this.site.hostname,
      expectedChallenge: (challenge: string) => this.redeem(challenge, person),
    };
  }

  private async remember(options: { challenge: string }, person: string): Promise<PasskeyOptions> {
    await this.database.manager.query('INSERT INTO passkey_challenge VALUES ($1, $2, $3)', [
      options.challenge,
      person,
      new Date(Date.now() + CHALLENGE_MS),
    ]);
    return { optionsJson: JSON.stringify(options) };
  }

  private async redeem(challenge: string, person: string): Promise<boolean> {
    const [, deleted] = await this.database.manager.query<[unknown, number]>(
      'DELETE FROM passkey_challenge WHERE challenge = $1 AND person_id = $2 AND expire_time > $3',
      [challenge, person, new Date()],
    );
    return deleted > 0;
  }

  /** Turns the library's errors, which are not worded for users, into one refusal. */
  private async verify<T>(check: () => Promise<T | undefined>): Promise<T> {
    const result = await check().catch((err: unknown) => {
      if (err instanceof Refusal) throw err;
      this.logger.warn({ err }, 'The response of a passkey was refused');
    });
    if (result) return result;
    const sentence = `The passkey's response is too old or is not for this site; try again at ${this.site?.origin}.`;
    throw new Refusal('PERMISSION_DENIED', 'BAD_PASSKEY', sentence);
  }
}
