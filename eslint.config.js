import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's globals, and checks this
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["strucpal_lite/explorers/js/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names come from users' data, and must stay text.",
        })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExportNamedDeclaration[declaration=null], ImportNamespaceSpecifier",
          message: "assets.py joins only `export function`, `export const` and named imports.",
        },
      ],
    },
  },
];
