import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { certifiesOneOf, type MutualTls, splitAddresses } from '#rpc';
import { file, type Settings, wrongSetting } from './settings.js';

export interface Certificate {
  cert: Buffer;
  key: Buffer;
}

function certificatesIn(pem: Buffer): X509Certificate[] {
  const blocks = pem.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  try {
    return blocks?.map((block) => new X509Certificate(block)) ?? [];
  } catch {
    return [];
  }
}

/** TLS itself passes over a file that holds no certificate, and then blames the server. */
export const authorityFile = file.refine(
  (pem) => certificatesIn(pem).length > 0,
  'the file holds no certificate; name a PEM file',
);

/** Reads YARDMASTER_`prefix`_CERT and _KEY. */
export function readCertificate(settings: Settings, prefix: string): Certificate | undefined {
  const cert = settings.read(`${prefix}_CERT`, file.optional());
  const key = settings.read(`${prefix}_KEY`, file.optional());
  if (!cert && !key) return undefined;
  const both = `The settings YARDMASTER_${prefix}_CERT and YARDMASTER_${prefix}_KEY`;
  if (!cert || !key) throw wrongSetting(`${both} go together; set both, or neither.`);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason } = error as { reason?: string };
    throw wrongSetting(
      `${both} cannot be used (${reason}); name a PEM certificate and its own key, without a passphrase.`,
    );
  }
  return { cert, key };
}

/** What a service shows to the others and expects of them. Unset, their calls are plain. */
export function readInternalTls(settings: Settings): MutualTls | undefined {
  const certificate = readCertificate(settings, 'INTERNAL_TLS');
  const ca = settings.read('INTERNAL_TLS_CA', authorityFile.optional());
  if (!certificate && !ca) return undefined;
  if (!certificate || !ca) {
    throw wrongSetting(
      'The settings YARDMASTER_INTERNAL_TLS_CERT, _KEY and _CA go together; set all three, or none.',
    );
  }
  const flaw = flawOf(certificate.cert, ca, settings.addressOf(settings.service));
  if (flaw) throw wrongSetting(`The setting YARDMASTER_INTERNAL_TLS_CERT is wrong: ${flaw}.`);
  return { ...certificate, ca };
}

/** Why the other services would turn this one away, while it reported itself ready. */
function flawOf(pem: Buffer, ca: Buffer, address: string): string | undefined {
  const chain = certificatesIn(pem);
  const signedBy = ({ publicKey }: X509Certificate) => chain.some((one) => one.verify(publicKey));
  const [own] = chain;
  if (!own || !certificatesIn(ca).some(signedBy)) {
    return 'no authority in YARDMASTER_INTERNAL_TLS_CA has signed it; name one that has';
  }
  if (new Date(own.validTo) < new Date()) return `it expired on ${own.validTo}; renew it`;
  const hosts = splitAddresses(address).map(({ host }) => host);
  const mismatch = certifiesOneOf(hosts)('', own.toLegacyObject());
  return (
    mismatch &&
    `it is not for ${hosts.join(' or ')}, where this service is called; add that name to it`
  );
}
