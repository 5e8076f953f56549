root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2019}
rules:
  # The files share one scope in the page, and tsc checks the names that cross between them.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  eqeqeq: error
  max-len: [error, 100]
  no-var: error
  prefer-const: error
  quotes: [error, single]
  semi: error
  # Names from a profile must stay text.
  no-restricted-properties: [error, {property: html}, {property: innerHTML}]
