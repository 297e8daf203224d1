/**
 * Every column is text or a 64-bit integer, so a row reads the same from both databases and a backup of
 * one loads into the other. Times are epoch milliseconds, booleans are 0 or 1, and JSON is text.
 */

export type Time = number;
export type Flag = 0 | 1;
export type Json<Value> = string & { readonly __json: Value };
export type Parameter = string | number | null;

export function toFlag(value: boolean): Flag {
  return value ? 1 : 0;
}

export function toJson<Value>(value: Value): Json<Value> {
  return JSON.stringify(value) as Json<Value>;
}

export function fromJson<Value>(text: Json<Value>): Value {
  return JSON.parse(text) as Value;
}

/** Drivers silently drop or cut what they cannot bind, so anything else is refused here. */
export function checkParameters(parameters: readonly unknown[]): Parameter[] {
  for (const value of parameters) {
    const storable =
      typeof value === 'string' ? !value.includes('\0') : value === null || Number.isSafeInteger(value);
    if (!storable)
      throw new TypeError(`A query parameter of type ${typeof value} cannot be stored as it is.`);
  }
  return parameters as Parameter[];
}
