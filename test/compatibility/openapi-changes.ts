// Finds what would break a client written against an earlier OpenAPI document.
// What a client sends may only be accepted more widely; what it reads may only gain members and named values.
import { isDeepStrictEqual } from 'node:util';
import { alternatives, eachOperation } from '../../src/app/reference/openapi-types.ts';

const FLOORS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const CEILINGS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

const valuesOf = (shape) => (shape.const === undefined ? shape.enum : [shape.const]);
const covers = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

function* tightenings(was, now) {
  for (const key of FLOORS) if (now[key] > (was[key] ?? -Infinity)) yield `${key} rose`;
  for (const key of CEILINGS) if (now[key] < (was[key] ?? Infinity)) yield `${key} fell`;
  for (const key of ['pattern', 'format']) if (now[key] && now[key] !== was[key]) yield `${key} changed`;
  if (valuesOf(now) && !valuesOf(was)) yield 'is now limited to named values';
  if ('default' in was && !isDeepStrictEqual(was.default, now.default)) yield 'default changed';
  if (now.additionalProperties === false && was.additionalProperties !== false)
    yield 'refuses unknown members';
  for (const name of now.required ?? []) if (!was.required?.includes(name)) yield `now requires ${name}`;
}

function* loosenings(was, now) {
  if (was.format && was.format !== now.format) yield 'format changed';
  if (valuesOf(was) && !valuesOf(now)) yield 'is no longer limited to named values';
  for (const name of was.required ?? []) {
    if (now.properties?.[name] && !now.required?.includes(name)) yield `may now lack ${name}`;
  }
}

function* shapeChanges(was, now, at, context) {
  const isSent = context.direction === 'sent';
  if (!(isSent ? covers(now, was) : covers(was, now))) return yield `${at}: type changed`;
  for (const change of isSent ? tightenings(was, now) : loosenings(was, now)) yield `${at}: ${change}`;
  for (const value of valuesOf(was) ?? []) {
    if (valuesOf(now)?.includes(value) === false) yield `${at}: lost the value ${value}`;
  }
  for (const [name, member] of Object.entries(was.properties ?? {})) {
    if (now.properties?.[name]) yield* schemaChanges(member, now.properties[name], `${at}.${name}`, context);
    else yield `${at}.${name}: removed`;
  }
  for (const key of ['items', 'additionalProperties']) {
    if (typeof was[key] === 'object') yield* schemaChanges(was[key], now[key] || {}, `${at}[]`, context);
  }
}

/** Each shape that was sent needs a match now, and each shape that is read now needs a match from before. */
function* schemaChanges(was, now, at, context) {
  const [olds, news] = [alternatives(was, context.before), alternatives(now, context.after)];
  const compare = (old, shape) => [...shapeChanges(old, shape, at, context)];
  const candidates =
    context.direction === 'sent'
      ? olds.map((old) => news.map((shape) => compare(old, shape)))
      : news.map((shape) => olds.map((old) => compare(old, shape)));
  for (const results of candidates) yield* results.sort((a, b) => a.length - b.length)[0];
}

function* contentChanges(was, now, at, context) {
  for (const [type, { schema }] of Object.entries(was?.content ?? {})) {
    if (now?.content?.[type]) yield* schemaChanges(schema, now.content[type].schema, at, context);
    else yield `${at}: ${type} removed`;
  }
}

function* requestChanges(was, now, at, context) {
  const keyOf = (parameter) => `${parameter.in} ${parameter.name.toLowerCase()}`;
  const find = (operation, parameter) =>
    operation.parameters?.find((other) => keyOf(other) === keyOf(parameter));
  const isSent = context.direction === 'sent';
  for (const parameter of was.parameters ?? []) {
    const kept = find(now, parameter);
    if (kept) yield* schemaChanges(parameter.schema, kept.schema, `${at} ${keyOf(parameter)}`, context);
    else yield `${at} ${keyOf(parameter)}: removed`;
  }
  for (const parameter of now.parameters ?? []) {
    if (isSent && parameter.required && !find(was, parameter)?.required)
      yield `${at} ${keyOf(parameter)}: now required`;
  }
  if (isSent && now.requestBody?.required && !was.requestBody?.required) yield `${at} body: now required`;
  yield* contentChanges(was.requestBody, now.requestBody, `${at} body`, context);
}

function* replyChanges(was, now, at, context) {
  for (const [status, reply] of Object.entries<object>(was.responses)) {
    const kept = now.responses[status];
    if (!kept) {
      // A refusal that no longer happens breaks nobody.
      if (status < '4') yield `${at} ${status}: removed`;
      continue;
    }
    yield* contentChanges(reply, kept, `${at} ${status}`, context);
    for (const name of Object.keys(reply.headers ?? {}))
      if (!kept.headers?.[name]) yield `${at} ${status}: lost ${name}`;
  }
}

function stillAdmits(was, now) {
  const ways = (operation) => (operation.security?.length ? operation.security : [{}]);
  const satisfies = (held, needed) =>
    Object.entries<string[]>(needed).every(
      ([scheme, scopes]) => held[scheme] && scopes.every((scope) => held[scheme].includes(scope)),
    );
  return ways(was).every((held) => ways(now).some((needed) => satisfies(held, needed)));
}

function* documentChanges(before, after) {
  const [sent, read] = ['sent', 'read'].map((direction) => ({ before, after, direction }));
  for (const section of ['paths', 'webhooks']) {
    for (const { name, method, operation: was } of eachOperation(before[section])) {
      const at = `${method.toUpperCase()} ${name}`;
      const now = after[section][name]?.[method];
      if (!now) {
        yield `${at}: removed`;
        continue;
      }
      if (was.operationId !== now.operationId) yield `${at}: operationId changed`;
      if (!stillAdmits(was, now)) yield `${at}: needs other credentials`;
      // A webhook's request is ours to send and the client's to read.
      yield* requestChanges(was, now, at, section === 'paths' ? sent : read);
      yield* replyChanges(was, now, at, read);
    }
  }
  // Generated clients name their types after these.
  for (const name of Object.keys(before.components.schemas)) {
    if (!after.components.schemas[name]) yield `schema ${name}: removed`;
  }
}

export function breakingChanges(before, after): string[] {
  return [...new Set<string>(documentChanges(before, after))];
}
