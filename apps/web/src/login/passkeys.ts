import { Code, ConnectError } from '@connectrpc/connect';
import { useQuery } from '@connectrpc/connect-query';
import {
  type PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  type PublicKeyCredentialRequestOptionsJSON as RequestOptions,
  startAuthentication,
  startRegistration,
} from '@simplewebauthn/browser';
import { PasskeyService } from '#browser-contracts/gateway/v1/passkey';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { clientOf } from '../api/clients.js';
import { login } from '../api/login.js';

export const passkeys = clientOf(PasskeyService);

/**
 * `origin` is where passkeys work, if anywhere, and `here` says whether the page is there. For
 * 127.0.0.1 the origin is localhost.
 */
export function usePasskeySupport() {
  const origin = useQuery(SignOnService.method.getSignOn).data?.passkeyOrigin;
  return { origin, here: origin === location.origin };
}

export async function addPasskey() {
  const { optionsJson } = await passkeys.beginAddPasskey({});
  const optionsJSON = JSON.parse(optionsJson) as CreationOptions;
  const response = await startRegistration({ optionsJSON }).catch(({ name }: Error) =>
    refuse(
      name === 'InvalidStateError'
        ? 'This device has a passkey of yours already; use another device to add one more.'
        : 'The browser made no passkey; try again, and confirm when it asks.',
    ),
  );
  return passkeys.finishAddPasskey({ responseJson: JSON.stringify(response), name: nameHere() });
}

export async function signInWithPasskey() {
  const { optionsJson } = await passkeys.beginPasskeySignIn({});
  const optionsJSON = JSON.parse(optionsJson) as RequestOptions;
  const response = await startAuthentication({ optionsJSON }).catch(() =>
    refuse('The browser gave no passkey; try again, or use one of the other ways.'),
  );
  const responseJson = JSON.stringify(response);
  login.begin((await passkeys.finishPasskeySignIn({ responseJson })).token);
}

/**
 * The browser's own error is not shown: it is written for programmers, and does not say whether the
 * person cancelled or has no passkey.
 */
function refuse(sentence: string): never {
  throw new ConnectError(sentence, Code.Aborted);
}

/** The order matters, because Android also claims to be Linux, and an iPhone to be a Mac. */
const SYSTEMS = ['Android', 'iPhone', 'iPad', 'Mac', 'Windows', 'Linux'];

function nameHere() {
  const system = SYSTEMS.find((each) => navigator.userAgent.includes(each));
  return system ? `Passkey made on ${system}` : 'Passkey';
}
