import {
  type KyselyPlugin,
  OperationNodeTransformer,
  type PrimitiveValueListNode,
  type UnknownRow,
  type ValueNode,
} from 'kysely';
import { toFlag } from '../../../platform/database/codec.ts';

function toColumn(value: unknown): unknown {
  if (value instanceof Date) return value.getTime();
  return typeof value === 'boolean' ? toFlag(value) : value;
}

function withDates(row: UnknownRow): UnknownRow {
  const columns = Object.entries(row).map(([name, value]) => [
    name,
    name.endsWith('_at') && typeof value === 'number' ? new Date(value) : value,
  ]);
  return Object.fromEntries(columns);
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
  transformResult: async ({ result }) => ({ ...result, rows: result.rows.map(withDates) }),
};
