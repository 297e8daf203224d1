import { fileURLToPath } from 'node:url';
import tailwind from '@tailwindcss/vite';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  base: '/i/',
  plugins: [tailwind()],
  // The components are shared with the dashboard. Here Preact runs them, as React would take most of the 100 kB.
  resolve: { alias: { react: 'preact/compat', 'react-dom': 'preact/compat' } },
  oxc: { jsx: { development: false } },
  build: {
    outDir: '../../dist/web/intake',
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    // The icons say "use client", which means nothing in a page without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
