import { fileURLToPath } from 'node:url';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  plugins: [react(), tailwind()],
  build: {
    outDir: '../../dist/web/dashboard',
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The text preview's encoding detector is one large chunk, which loads on first use.
    chunkSizeWarningLimit: 1300,
    reportCompressedSize: false,
    rolldownOptions: {
      // The components have no effects on import, so a page pulls in only those it uses.
      treeshake: { moduleSideEffects: [{ test: /web[\\/]ui[\\/].*\.tsx?$/, sideEffects: false }] },
    },
  },
});
