twincast: 1
name: coded
version: 1.0.0
model: {provider: openai-compatible, name: granite, base_url: "${LLM_URL}"}
prompt: Answer.
tools:
  no_language:
    code: {timeout: 5} # expect: unknown-kind
  two_languages:
    code: {python: "def main(): pass", javascript: "function main() {}"} # expect: conflicting-keys
  little_memory:
    code: {python: "def main(): pass", memory: 1} # expect: invalid-value
  no_file:
    code: {python: {file: absent.py}} # expect: unreadable-file
  path_for_code:
    code: {python: ./steps/split.py} # expect: missing-main
  python_syntax:
    code:
      python: |
        def main():
            total = 1
            return total + * 2  # expect: code-syntax
  javascript_syntax:
    code:
      javascript: |
        export function main() {

          return 1 +* 2; // # expect: code-syntax
        }
  lines_joined_by_yaml:
    code:
      python:
        import json
        def main() # expect: code-syntax
  python_main:
    code:
      python: |
        def handler():  # expect: missing-main
            def main():
                pass
  javascript_main:
    code: {javascript: "export default () => 1"} # expect: missing-main
  python_arguments:
    args: {text: string, unused: string, limit: {type: integer, optional: true}}
    code:
      python: |
        import re

        def main(txet, limit):  # expect: argument-mismatch argument-mismatch argument-mismatch
            pass
  javascript_arguments:
    args: {text: string}
    code: {javascript: "export function main({txet}) {}"} # expect: argument-mismatch
  python_imports:
    code:
      python: |
        import json, numpy  # expect: unavailable-import
        try:
            import yaml
        except ImportError:
            yaml = None

        def main():
            from urllib import parse, request  # expect: unavailable-import
  javascript_imports:
    code:
      javascript: |
        import fs from "node:fs"; // # expect: unavailable-import
        export async function main() {
          return await fetch("https://example.com"); // # expect: unavailable-import
        }
judge:
  criteria:
    too_few: {python: "def main(output): return True"} # expect: argument-mismatch
    by_name: {javascript: "function main({output}) {}"} # expect: argument-mismatch
    swapped: {javascript: "function main(input, output) {}"} # expect: argument-mismatch
