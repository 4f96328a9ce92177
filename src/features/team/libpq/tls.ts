import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { errorMessage, UserError } from '../../../core/base/user-error.ts';
import type { TeamServerAddress } from '../address.ts';

const USUAL_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};

/** The file that a setting names, or else the one in libpq's folder if it is there. */
function readPem(
  { settings, certificateFolder }: TeamServerAddress,
  name: keyof typeof USUAL_FILES,
): Buffer | undefined {
  const file = settings[name] || path.join(certificateFolder, USUAL_FILES[name]);
  if (file === 'system' || (!settings[name] && !fs.existsSync(file))) return undefined;
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new UserError(
      `Cannot read the ${name} for the team's server: ${errorMessage(error)}`,
      'Give the full path of a PEM file.',
    );
  }
}

function toTlsVersion(setting: string | undefined): tls.SecureVersion | undefined {
  return setting?.replace('tls', 'TLS') as tls.SecureVersion | undefined;
}

export function buildTlsOptions(address: TeamServerAddress, host: string): tls.ConnectionOptions {
  const { settings, certificateFolder } = address;
  const ca = readPem(address, 'sslrootcert');
  // Anyone can get a certificate from a public issuer, so without the host name that check would prove nothing.
  if (settings.sslmode === 'verify-ca' && !ca) {
    throw new UserError(
      'sslmode=verify-ca needs a root certificate, and there is none.',
      `Set sslrootcert, save it as ${path.join(certificateFolder, USUAL_FILES.sslrootcert)}, or use sslmode=verify-full.`,
    );
  }
  const cert = settings.sslcertmode === 'disable' ? undefined : readPem(address, 'sslcert');
  const options = {
    ...{ ca, cert, key: cert && readPem(address, 'sslkey'), passphrase: settings.sslpassword },
    crl: readPem(address, 'sslcrl'),
    minVersion: toTlsVersion(settings.ssl_min_protocol_version),
    maxVersion: toTlsVersion(settings.ssl_max_protocol_version),
  };
  try {
    return {
      // Made here, so that a bad file is an error and never a reason to try again without TLS.
      secureContext: tls.createSecureContext(options),
      servername: net.isIP(host) ? undefined : host,
      rejectUnauthorized: ca !== undefined || settings.sslmode === 'verify-full',
      checkServerIdentity: (_name, certificate) =>
        settings.sslmode === 'verify-full' ? tls.checkServerIdentity(host, certificate) : undefined,
    };
  } catch (error) {
    throw new UserError(
      `Cannot use the TLS files for the team's server: ${errorMessage(error)}`,
      'Check that sslcert, sslkey and sslcrl are PEM files, and give sslpassword for an encrypted key.',
    );
  }
}
