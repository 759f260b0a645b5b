import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked,
  { ignores: ["eslint.config.js"] },
  { languageOptions: { parserOptions: { projectService: true } } },
  { files: ["src/**"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  // The test runner awaits its own tests.
  { files: ["tests/**"], rules: { "@typescript-eslint/no-floating-promises": "off" } },
];
