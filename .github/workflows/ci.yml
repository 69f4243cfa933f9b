name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    name: ${{ matrix.os }}, Python ${{ matrix.versions.python }}, Node ${{ matrix.versions.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # The engines share no code, so each version needs each system but not each other version.
        versions:
          - {python: "3.11", node: "20"}
          - {python: "3.12", node: "22"}
          - {python: "3.13", node: "24"}
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0 # The install session clones this checkout.
          persist-credentials: false
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: ${{ matrix.versions.python }}
      - uses: actions/setup-node@2028fbc5c25fe9cf00d9f06a71cc4710d4507903 # v6.0.0
        with:
          node-version: ${{ matrix.versions.node }}
      - run: ./noxw
      - run: ./noxw -s stress demo install

  # Elsewhere these tests simulate Ctrl+Break and the selector event loop. Here both are real.
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      PYTHON: python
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
      - run: ./noxw -s tests -- tests/surfaces/test_windows.py
