import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { z } from 'zod';
import { certifiesOneOf, type MutualTls, splitAddresses } from '#rpc';
import { file, setting } from './declaration.js';
import { wrongSetting } from './environment.js';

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

/** Node's TLS skips a file that holds no certificate, and then blames the server. */
export const authorityFile = file.refine(
  (pem) => certificatesIn(pem).length > 0,
  'the file holds no certificate; name a PEM file',
);

/** Checks that the files of YARDMASTER_`prefix`_CERT and _KEY belong together. */
export function certificateOf(
  prefix: string,
  cert?: Buffer,
  key?: Buffer,
): Certificate | undefined {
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

export const internalTlsSchema = z.object({
  INTERNAL_TLS_CERT: setting(
    file.optional(),
    'A PEM file with a certificate that puts calls between the services under [mutual TLS](../configuration.md#one-service-a-process)',
    { unset: 'no TLS' },
  ),
  INTERNAL_TLS_KEY: setting(file.optional(), 'A PEM file with the key of that certificate'),
  INTERNAL_TLS_CA: setting(
    authorityFile.optional(),
    "A PEM file with the authority that signed every service's certificate",
  ),
});

/** What the service at `address` shows to the others and expects of them. Unset, calls are plain. */
export function internalTlsOf(
  values: z.output<typeof internalTlsSchema>,
  address: string,
): MutualTls | undefined {
  const { INTERNAL_TLS_CERT: cert, INTERNAL_TLS_KEY: key, INTERNAL_TLS_CA: ca } = values;
  const certificate = certificateOf('INTERNAL_TLS', cert, key);
  if (!certificate && !ca) return undefined;
  if (!certificate || !ca) {
    throw wrongSetting(
      'The settings YARDMASTER_INTERNAL_TLS_CERT, _KEY and _CA go together; set all three, or none.',
    );
  }
  const problem = problemWith(certificate.cert, ca, address);
  if (problem) throw wrongSetting(`The setting YARDMASTER_INTERNAL_TLS_CERT is wrong: ${problem}.`);
  return { ...certificate, ca };
}

/** Says why the other services would refuse this certificate, which no readiness probe would show. */
function problemWith(pem: Buffer, ca: Buffer, address: string): string | undefined {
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
