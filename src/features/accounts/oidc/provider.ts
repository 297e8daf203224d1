/** OpenID Connect's authorization code flow, with PKCE, state and nonce. Loaded on first use. */
import * as client from 'openid-client';
import type { OidcSettings } from '../../../config/oidc-settings.ts';
import { sha256Hex } from '../../../platform/ids.ts';

const TIMEOUT_SECONDS = 10;

export interface Identity {
  issuer: string;
  subject: string;
  /** Only if the provider says that it has checked it. */
  verifiedEmail: string | undefined;
  name: unknown;
}

/** `secret` is random, and only the browser that began the sign-in holds it. */
export interface Provider {
  signInUrl(secret: string): Promise<string>;
  /** `query` is what the provider sent the browser back with. */
  identify(secret: string, query: string): Promise<Identity>;
}

export async function discover(settings: OidcSettings, redirectUri: string): Promise<Provider> {
  const issuer = new URL(settings.issuer);
  const authenticate: client.ClientAuth = (server, ...rest) => {
    // Providers disagree on how a Basic header escapes the secret.
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? client.ClientSecretPost : client.ClientSecretBasic)(settings.clientSecret)(
      server,
      ...rest,
    );
  };
  const config = await client.discovery(issuer, settings.clientId, undefined, authenticate, {
    timeout: TIMEOUT_SECONDS,
    // The settings allow http only on loopback.
    execute: [
      client.enableNonRepudiationChecks,
      ...(issuer.protocol === 'http:' ? [client.allowInsecureRequests] : []),
    ],
  });
  const checksOf = (
    secret: string,
  ): Record<'expectedState' | 'expectedNonce' | 'pkceCodeVerifier', string> => ({
    expectedState: sha256Hex(`state ${secret}`),
    expectedNonce: sha256Hex(`nonce ${secret}`),
    pkceCodeVerifier: sha256Hex(`verifier ${secret}`),
  });

  return {
    async signInUrl(secret) {
      const { expectedState, expectedNonce, pkceCodeVerifier } = checksOf(secret);
      return client.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope: 'openid email profile',
        state: expectedState,
        nonce: expectedNonce,
        code_challenge: await client.calculatePKCECodeChallenge(pkceCodeVerifier),
        code_challenge_method: 'S256',
      }).href;
    },
    async identify(secret, query) {
      const url = new URL(redirectUri + query);
      const tokens = await client.authorizationCodeGrant(config, url, checksOf(secret));
      const idToken = tokens.claims();
      if (idToken === undefined) throw new Error('The provider sent no ID token.');
      // The address and the word on it must come from one place.
      const isWhole = 'email' in idToken && 'email_verified' in idToken;
      const claims =
        isWhole || !config.serverMetadata().userinfo_endpoint
          ? idToken
          : await client.fetchUserInfo(config, tokens.access_token, idToken.sub);
      // Amazon Cognito sends the word in quotes.
      const isVerified = [true, 'true'].some((word) => claims.email_verified === word);
      return {
        issuer: idToken.iss,
        subject: idToken.sub,
        verifiedEmail: isVerified && typeof claims.email === 'string' ? claims.email : undefined,
        name: claims.name,
      };
    },
  };
}
