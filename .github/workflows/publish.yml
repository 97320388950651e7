name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# One run of a branch at a time, tests included, so that an older commit is never published last.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - name: Build from an empty cache, then run every test
        run: bash .ci/run
        env:
          # Another address for the no-show file, if the repository sets one.
          NOSHOW_URL: ${{ secrets.NOSHOW_URL }}
          # A pull request from a fork gets no secret, and Kaggle may refuse the runner.
          NOSHOW_OPTIONAL: >-
            ${{ github.event_name == 'pull_request'
            && github.event.pull_request.head.repo.full_name != github.repository }}
      - name: Show the findings on the changed lines
        if: failure()
        run: ./livre check --sources --format github
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _book

  publish:
    needs: test
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
