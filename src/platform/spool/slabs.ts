export const SLAB_BYTES = 1024 * 1024;
/** Direct I/O needs the memory, the offset and the length all to be multiples of the disk's block. */
export const BLOCK_BYTES = 4096;
const SLABS = 12;
const WASM_PAGE_BYTES = 65_536;

let free: Buffer[] | undefined;
const waiting: ((slab: Buffer) => void)[] = [];

/** WebAssembly's memory is the only kind in JavaScript that is both shared between threads and aligned to pages. */
function allocate(): Buffer[] {
  const pages = (SLABS * SLAB_BYTES) / WASM_PAGE_BYTES;
  const { buffer } = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  return Array.from({ length: SLABS }, (_, at) => Buffer.from(buffer, at * SLAB_BYTES, SLAB_BYTES));
}

/**
 * Lends memory that the disk and the hashing thread can both read without a further copy. All uploads share a
 * few slabs, so `use` must never wait on a client.
 */
export async function withSlab(use: (slab: Buffer) => Promise<void>): Promise<void> {
  free ??= allocate();
  const slab = free.pop() ?? (await new Promise<Buffer>((resolve) => waiting.push(resolve)));
  try {
    await use(slab);
  } finally {
    const next = waiting.shift();
    if (next) next(slab);
    else free.push(slab);
  }
}
