import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../src/marotte/server/static",
    emptyOutDir: true,
    assetsInlineLimit: 0, // The server's content policy allows only its own addresses.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
