name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 3 * *" # monthly, to catch what new releases of the dependencies break
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  pinned:
    name: Python 3.15, pinned versions
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make install-grading lint test test-site test-install pdf
      - run: cp _build/book.pdf _build/html/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  latest:
    name: Python 3.15, latest releases
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make CONSTRAINTS= install-grading test test-site

  colab:
    name: Python 3.13, oldest dependencies
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: .ci/oldest > "$RUNNER_TEMP/oldest.txt"
      - run: python -m pip install -r requirements.txt -c "$RUNNER_TEMP/oldest.txt"
      - run: python -m pytest

  macos:
    name: The README on macOS
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make book notebooks test

  windows:
    name: The README on Windows
    runs-on: windows-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m venv .venv
      - run: .venv\Scripts\python -m pip install -r requirements.txt -c constraints.txt
      - run: .venv\Scripts\jupyter-book build . --warningiserror --nitpick --keep-going
      - run: .venv\Scripts\python -m pytest

  publish:
    if: github.ref == 'refs/heads/main'
    needs: [pinned, colab]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
      - name: Replace the branch that Binder and Colab read
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -xf artifact.tar ./notebooks
          cd notebooks
          git init --quiet --initial-branch=notebooks
          git add -- . ':!*.zip'
          git -c user.name=workflow -c user.email= commit --quiet --message "Notebooks of $GITHUB_SHA"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" notebooks
