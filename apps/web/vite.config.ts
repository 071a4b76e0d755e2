import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  // Libraries are bundled from their sources, so this build does not wait for tsc.
  resolve: { conditions: ['source', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // In kB, before compression. A browser test holds the first load to its real budget.
    chunkSizeWarningLimit: 800,
  },
});
