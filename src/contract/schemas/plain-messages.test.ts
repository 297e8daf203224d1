/// <reference types="vite/client" />
import { expect, test } from 'vitest';
import * as z from 'zod';
import { plainMessage } from './plain-messages.ts';

const modules = import.meta.glob<object>(['../**/*.ts', '!../**/*.test.ts'], { eager: true });
const schemas = Object.values(modules)
  .flatMap((module) => Object.values(module))
  .filter((value) => value instanceof z.ZodType);

const WRONG = [undefined, null, true, -1, 0, 1.5, 1e12, 1e300, '', '?', 'x'.repeat(9000), [], { odd: 1 }];

/** Each wrong value in each place that a schema describes. */
function inputsFor(node, root): unknown[] {
  if (node.$ref) return inputsFor(node.$ref === '#' ? {} : root.$defs[node.$ref.split('/').at(-1)], root);
  return [
    ...WRONG,
    ...(node.anyOf ?? node.oneOf ?? node.allOf ?? []).flatMap((choice) => inputsFor(choice, root)),
    ...(node.items ? inputsFor(node.items, root).map((item) => [item]) : []),
    ...(node.maxItems ? [Array(node.maxItems + 1).fill('a')] : []),
    ...Object.entries(node.properties ?? {}).flatMap(([name, child]) =>
      inputsFor(child, root).map((value) => ({ [name]: value })),
    ),
  ];
}

test('no schema of the contract answers in the words of the validator', () => {
  const messages = new Set<string>();
  for (const schema of schemas) {
    const root = schema.toJSONSchema({ io: 'input', unrepresentable: 'any' });
    for (const input of inputsFor(root, root)) {
      const issues = schema.safeParse(input, { error: plainMessage }).error?.issues ?? [];
      for (const { message } of issues) messages.add(message);
    }
  }
  expect([...messages]).toEqual(
    expect.arrayContaining(['Give at most 50 entries', 'Use at most 100 characters', 'Give 36,500 or less']),
  );
  const jargon = /^(Invalid|Too (big|small)|Unrecognized)|expected \w+ to|received|[<>]=|undefined|NaN/;
  expect([...messages].filter((message) => jargon.test(message))).toEqual([]);
});
