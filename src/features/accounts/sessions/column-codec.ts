import {
  type KyselyPlugin,
  OperationNodeTransformer,
  type PrimitiveValueListNode,
  type UnknownRow,
  type ValueNode,
} from 'kysely';
import { toFlag } from '../../../platform/database/codec.ts';

/** better-auth refuses an address under a top-level domain such as `.xn--p1ai`, so it sees one with a further ending. */
export function toAuthAddress(email: string): string {
  return email.replace(/\.xn--[a-z\d-]+$/, '$&.stowage.invalid');
}

function toColumn(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/(\.xn--[a-z\d-]+)\.stowage\.invalid$/, '$1');
  if (value instanceof Date) return value.getTime();
  return typeof value === 'boolean' ? toFlag(value) : value;
}

function fromColumn(name: string, value: unknown): unknown {
  if (name === 'email' && typeof value === 'string') return toAuthAddress(value);
  return name.endsWith('_at') && typeof value === 'number' ? new Date(value) : value;
}

function fromRow(row: UnknownRow): UnknownRow {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, fromColumn(name, value)]));
}

class ValueEncoder extends OperationNodeTransformer {
  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: toColumn(node.value) };
  }

  protected override transformPrimitiveValueList(node: PrimitiveValueListNode): PrimitiveValueListNode {
    return { ...node, values: node.values.map(toColumn) };
  }
}

/** Lets better-auth use dates and booleans while its tables hold integers, like all of ours. */
export const columnCodec: KyselyPlugin = {
  transformQuery: ({ node }) => new ValueEncoder().transformNode(node),
  transformResult: async ({ result }) => ({ ...result, rows: result.rows.map(fromRow) }),
};
