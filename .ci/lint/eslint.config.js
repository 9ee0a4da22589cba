// Paths are relative to the root of the repository, where ./run starts ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error", "no-implied-eval": "error" } },
  { files: [".ci/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page, so they see its globals too.
  { ignores: [".ci/clients/**", ".ci/lint/**"], languageOptions: { globals: globals.browser } },
];
