import { OperatorError } from '../platform/failures.ts';

export interface ClientSettings {
  url: string;
  projectId: string | undefined;
}

/** Settings of the commands that call a running server. */
export function readClientSettings(env: NodeJS.ProcessEnv = process.env): ClientSettings {
  const url = env.STOWAGE_URL?.trim() || 'http://localhost:4000';
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new OperatorError(
      `STOWAGE_URL must look like https://files.example.com, and is ${JSON.stringify(url)}.`,
    );
  }
  return { url, projectId: env.STOWAGE_PROJECT_ID?.trim() || undefined };
}

export function readAccessToken(env: NodeJS.ProcessEnv = process.env): string {
  const token = env.STOWAGE_TOKEN?.trim() ?? '';
  if (/^stwt_\w+_\w{32}$/.test(token)) return token;
  const fault = token
    ? 'does not hold a whole access token, which starts with stwt_'
    : 'is not set, and an API key cannot list or erase files';
  throw new OperatorError(
    `STOWAGE_TOKEN ${fault}. Make a token in the dashboard or with "stowage tokens create".`,
  );
}

/** For a command that works with either: the API key, or else the access token. */
export function readCredential(env: NodeJS.ProcessEnv = process.env): string {
  const apiKey = env.STOWAGE_API_KEY?.trim() ?? '';
  if (/^stw_[!-~]+$/.test(apiKey)) return apiKey;
  if (!apiKey && env.STOWAGE_TOKEN?.trim()) return readAccessToken(env);
  if (apiKey.startsWith('stwt_'))
    throw new OperatorError('STOWAGE_API_KEY holds an access token. Put it in STOWAGE_TOKEN instead.');
  const fault = apiKey ? 'does not hold a key, which starts with stw_' : 'is not set';
  throw new OperatorError(
    `STOWAGE_API_KEY ${fault}. Make one in the dashboard or with "stowage keys create".`,
  );
}
