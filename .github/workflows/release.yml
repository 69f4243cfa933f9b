# Publishes twincast and both engines for a tag such as v1.2.0. See docs/guides/releasing.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  check:
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  build:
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
      - name: Check that the tag is the version
        run: |
          version=$(jq --raw-output .version node-runtime/package.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the version is $version."
            exit 1
          fi
      - name: Name this repository in the Node engine, as npm's provenance requires
        working-directory: node-runtime
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: pipx run hatch build dist
      - run: pip install dist/*.whl mcp-server-time
      - run: twincast verify examples/support-desk --out "$RUNNER_TEMP/support-desk"
      - name: Take both engines from the wheel, and verify a workflow on them
        run: python tasks/release.py engines dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # It builds nothing. After a failure, re-run it alone: it uploads what is missing.
  publish:
    needs: [check, build]
    runs-on: ubuntu-latest
    timeout-minutes: 60 # npm may take half an hour to list a version.
    environment: release
    concurrency: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
          sparse-checkout: tasks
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
      - run: pip install dist/twincast-*.whl
      - name: Sign the provenance of the Python packages
        run: pipx run pypi-attestations==0.0.31 sign dist/*.whl dist/*.tar.gz
      - run: python tasks/release.py publish dist
