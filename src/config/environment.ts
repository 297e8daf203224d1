import { OperatorError } from '../platform/failures.ts';
import type { Reader } from './setting-readers.ts';

export type Variables = Record<string, string | undefined>;

/** Our guides have applications set these, often in the shell or env file that the server starts from. */
const APPLICATION_VARIABLES = [
  'STOWAGE_URL',
  'STOWAGE_API_KEY',
  'STOWAGE_TOKEN',
  'STOWAGE_PROJECT_ID',
  'STOWAGE_WEBHOOK_SECRET',
];

/** Environment variables as people really write them: padded, with a CR, or quoted in an env file. */
export class Environment {
  readonly #variables: Variables;
  readonly #known = new Set(APPLICATION_VARIABLES);

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  /** Undefined when the variable is unset or empty. */
  get<Value>(name: string, reader: Reader<Value>): Value | undefined {
    this.#known.add(name);
    const text = (this.#variables[name] ?? '')
      .trim()
      .replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2')
      .trim();
    if (text === '') return undefined;
    const value = reader.read(text);
    if (value !== undefined) return value;
    throw new OperatorError(
      `${name} must be ${reader.expected}${reader.secret ? '' : `, not ${JSON.stringify(text)}`}.`,
    );
  }

  /** The variables of these names as they are, to hand on to another program. */
  matching(names: RegExp): Variables {
    return Object.fromEntries(Object.entries(this.#variables).filter(([name]) => names.test(name)));
  }

  /** Variables that look like ours and that nothing has asked for: most likely misspelt. */
  unknownNames(): string[] {
    return Object.keys(this.#variables).filter(
      (name) => /^\W*STOWAGE_/i.test(name) && !this.#known.has(name),
    );
  }
}
