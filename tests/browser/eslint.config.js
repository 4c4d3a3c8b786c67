import js from "@eslint/js";
import globals from "globals";

// Paths are from the repository's root, where `run` starts the linter.
export default [
  { ignores: ["web/vendor"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-irregular-whitespace": ["error", { skipTemplates: true }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "prefer-const": "error",
    },
  },
  { files: ["tests/browser/**"], languageOptions: { globals: globals.node } },
];
