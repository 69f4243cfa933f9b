# Verifies the workflow on every change, and publishes both packages for a tag such as v1.2.0.
#
# No token is stored. On PyPI and on npm, add a trusted publisher with this repository, the file
# release.yml and the environment `release`. npm also needs `package.url` to be this repository,
# and `npm publish` among the publisher's allowed actions.
# If only one registry takes a release, re-run the failed job: it uploads what is missing.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions: {}

env:
  WORKFLOW: . # The workflow file or its folder, from the root of the repository.
  TWINCAST: twincast==$VERSION # The packages run on the engine of this version.

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.13"
      - uses: actions/setup-node@2028fbc5c25fe9cf00d9f06a71cc4710d4507903 # v6.0.0
        with:
          node-version: "24"
          package-manager-cache: false
      # Also install any MCP server that the scenarios run for real.
      - run: pip install "$TWINCAST"
      - run: twincast verify "$WORKFLOW" --out dist
      # To publish only what a real model has answered well, give this job the model's variables,
      # enable the next line, and add --require-eval to `twincast publish` below.
      # - run: twincast eval dist "$WORKFLOW/cases.yaml" --min-pass 0.9
      - name: Check that the tag is the workflow's version
        if: github.ref_type == 'tag'
        run: |
          version=$(jq --raw-output .version dist/release.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the workflow's version is $version."
            exit 1
          fi
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # It builds nothing and has no checkout: what was verified is what goes out.
  publish:
    if: github.ref_type == 'tag'
    needs: verify
    runs-on: ubuntu-latest
    timeout-minutes: 60 # npm may take half an hour to list a version.
    environment: release
    concurrency: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.13"
      - uses: actions/setup-node@2028fbc5c25fe9cf00d9f06a71cc4710d4507903 # v6.0.0
        with:
          node-version: "24" # Its npm can publish without a token, and adds provenance.
          package-manager-cache: false
      - run: pip install "$TWINCAST"
      - name: Sign the wheel's provenance
        run: pipx run pypi-attestations==0.0.31 sign dist/*.whl
      - run: twincast publish dist
