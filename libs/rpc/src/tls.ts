import { type ChannelCredentials, type ChannelOptions, credentials } from '@grpc/grpc-js';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { Refusal } from '#refusal';
import { splitAddresses } from './replicas.js';

export interface Trust {
  /**
   * A PEM file with the authority that signed the server's certificate. If unset, Node's list
   * applies.
   */
  ca?: string;
  insecure?: boolean;
}

/** The contents of PEM files. Each side shows its certificate, and checks the other's. */
export interface MutualTls {
  cert: Buffer;
  key: Buffer;
  ca: Buffer;
}

type Security = [ChannelCredentials, ChannelOptions?];

export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d+){3}|::1)$/i.test(host);
}

/**
 * Chooses TLS, unless the operator says otherwise or the address is loopback and no authority is
 * named. Without a `Trust` a channel is plain.
 */
export function securityOf(address: string, trust: Trust = { insecure: true }): Security {
  const { ca, insecure } = trust;
  if (ca && insecure) {
    const sentence = 'A CA is for TLS, which "insecure" turns off; set only one of the two.';
    throw new Refusal('INVALID_ARGUMENT', 'CA', sentence);
  }
  const host = address.replace(/:\d+$|[[\]]/g, '');
  if (insecure || (!ca && isLoopback(host))) return [credentials.createInsecure()];
  return secured(address, { ca: ca ? readAuthority(ca) : undefined });
}

export function secured(addresses: string, { ca, key, cert }: Partial<MutualTls>): Security {
  const hosts = splitAddresses(addresses).map(({ host }) => host);
  const secure = credentials.createSsl(ca, key, cert, {
    checkServerIdentity: certifiesOneOf(hosts),
  });
  // gRPC would send an IP address as the server's name, which TLS forbids and Node warns of.
  const naming = { 'grpc.ssl_target_name_override': 'yardmaster.invalid' };
  return [secure, hosts.some(isIP) ? naming : {}];
}

/** A `checkServerIdentity` that accepts a certificate for any of these hosts. */
export function certifiesOneOf(hosts: string[]) {
  return (_name: string, certificate: PeerCertificate): Error | undefined => {
    const errors = hosts.map((host) =>
      checkServerIdentity(host.replace(/[[\]]/g, ''), certificate),
    );
    return errors.every(Boolean) ? errors[0] : undefined;
  };
}

/**
 * Checks the file, because Node's TLS skips one that holds no certificate and then blames the
 * server.
 */
function readAuthority(path: string): Buffer {
  try {
    const pem = readFileSync(path);
    new X509Certificate(pem.toString());
    return pem;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    const cause = syscall ? `cannot be read (${code})` : 'holds no certificate';
    const sentence = `The CA file ${path} ${cause}; name a PEM file with the authority that signed the server's certificate.`;
    throw new Refusal('INVALID_ARGUMENT', 'CA', sentence);
  }
}

/** gRPC hands on only the text of what went wrong in a handshake. */
const HANDSHAKE_FAILURES: [RegExp, string][] = [
  [
    /certificate has expired|certificate is not yet valid/i,
    "has a certificate that is out of date; renew it, or correct this machine's clock",
  ],
  [
    /does not match certificate/i,
    'has a certificate for another name; call it by a name that is in the certificate',
  ],
  [
    /self.signed certificate|unable to (verify|get)|certificate signature/i,
    "has a certificate that this machine does not trust; name its authority's PEM file with --ca for a runner, or YARDMASTER_CA for other commands",
  ],
  [
    /wrong version number|packet length too long/i,
    'does not speak TLS; give it YARDMASTER_TLS_CERT and YARDMASTER_TLS_KEY or, on a network that you trust, use no CA and --insecure for a runner, or YARDMASTER_INSECURE=true for other commands',
  ],
];

/** Explains a failed handshake, as the rest of a sentence that begins with the peer's name. */
export function handshakeFailure(details: string): string | undefined {
  return HANDSHAKE_FAILURES.find(([sign]) => sign.test(details))?.[1];
}
