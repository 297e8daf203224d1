import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A self-signed certificate, which is thus its own authority, in `<folder>/<name>.pem` and `<name>.key`. */
export function makeCertificate(folder: string, name: string, subject = 'IP:127.0.0.1') {
  const [certPath, keyPath] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -addext subjectAltName=${subject}`;
  execFileSync('openssl', [...request.split(' '), '-keyout', keyPath, '-out', certPath], { stdio: 'pipe' });
  return { certPath, keyPath, cert: readFileSync(certPath), key: readFileSync(keyPath) };
}
