import { OperatorError } from '../platform/failures.ts';

export interface ClientSettings {
  url: string;
  apiKey: string;
  projectId: string | undefined;
}

/** Settings of the commands that call a running server. */
export function readClientSettings(env: NodeJS.ProcessEnv = process.env): ClientSettings {
  const url = env.STOWAGE_URL?.trim() || 'http://localhost:4000';
  const apiKey = env.STOWAGE_API_KEY?.trim() ?? '';
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new OperatorError(
      `STOWAGE_URL must look like https://files.example.com, and is ${JSON.stringify(url)}.`,
    );
  }
  if (!/^stw_[!-~]+$/.test(apiKey)) {
    const fault = apiKey ? 'does not hold a key, which starts with stw_' : 'is not set';
    throw new OperatorError(
      `STOWAGE_API_KEY ${fault}. Make one in the dashboard or with "stowage keys create".`,
    );
  }
  return { url, apiKey, projectId: env.STOWAGE_PROJECT_ID?.trim() || undefined };
}
