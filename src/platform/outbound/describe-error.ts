import { errorCode, errorMessage } from '../failures.ts';
import { RefusedAddressError } from './address-guard.ts';

const CUT_OFF = 'The connection was closed before a reply came.';
const UNREACHABLE = 'The host cannot be reached from this server.';
const NOT_TLS = 'That port does not speak TLS. Check whether the URL should start with http://.';

const BY_CODE: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused. Check that a server is running on that port.',
  ENOTFOUND: 'The host name does not resolve.',
  EAI_AGAIN: 'The host name could not be looked up.',
  EHOSTUNREACH: UNREACHABLE,
  ENETUNREACH: UNREACHABLE,
  ETIMEDOUT: UNREACHABLE,
  UND_ERR_CONNECT_TIMEOUT: UNREACHABLE,
  ECONNRESET: CUT_OFF,
  EPIPE: CUT_OFF,
  UND_ERR_SOCKET: CUT_OFF,
  // Which of these it is depends on the release of OpenSSL.
  ERR_SSL_WRONG_VERSION_NUMBER: NOT_TLS,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: NOT_TLS,
};

export function describeError(error: unknown): string {
  if (error instanceof RefusedAddressError) return error.message;
  const code = errorCode(error) ?? '';
  const cause = errorMessage(error)
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, 300)
    .toWellFormed()
    .replace(/[.\s]+$/, '');
  if (/CERT|VERIFY/.test(code)) return `The server's TLS certificate was not accepted: ${cause}.`;
  return BY_CODE[code] ?? `The request failed: ${cause}.`;
}

export function isCutOff(error: unknown): boolean {
  return BY_CODE[errorCode(error) ?? ''] === CUT_OFF;
}
