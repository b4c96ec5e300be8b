import { readdirSync } from "node:fs";
import { defineConfig } from "vitest/config";

const ENTRIES = "src/entries";
// What nearly every assignment needs is one file with a fixed name, which editor.html preloads.
const SHELL = ["src/view/start.tsx", "src/tasks/chains/index.tsx", "src/tasks/flags/index.tsx"];

export default defineConfig({
  base: "./",
  build: {
    outDir: "../annotation/static/build",
    // A running server keeps serving the old files while new ones are written.
    emptyOutDir: false,
    target: "es2022",
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rollupOptions: {
      // Each NAME.ts, NAME.tsx or NAME.css there becomes build/NAME.js or build/NAME.css.
      input: Object.fromEntries(
        readdirSync(ENTRIES).map((file) => [file.replace(/\.tsx?$/, ""), `${ENTRIES}/${file}`]),
      ),
      // No chunk may import an entry: Django serves entries under another, hashed name.
      preserveEntrySignatures: "strict",
      output: {
        entryFileNames: "[name].js",
        manualChunks: { shell: SHELL },
        chunkFileNames: ({ name }) => (name === "shell" ? "shell.js" : "chunks/[name]-[hash].js"),
        assetFileNames: ({ originalFileNames }) =>
          originalFileNames.some((file) => file.includes(ENTRIES))
            ? "[name][extname]"
            : "chunks/[name]-[hash][extname]",
      },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
