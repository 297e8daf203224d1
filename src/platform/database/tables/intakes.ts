export type IntakeTables = Record<never, never>;
