# For a driver's repository, as .github/workflows/clcheck.yml. The runners have clcheck installed.
# Record ci/fails.csv with --update-baseline, at the level and edition that are set here. It then holds the
# device's claims and the cases that warn, so a driver that drops a feature fails the gate.
name: clcheck

on: [push, pull_request]

env:
  LEVEL: quick
  EDITION: 3

jobs:
  # The shards must test one build, and two builds of one source need not have the same build id.
  driver:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build && cmake --build build
      - uses: actions/upload-artifact@v4
        with:
          name: driver
          path: build/libdriver.so

  shard:
    needs: driver
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: driver
          path: build
      # Exit 1 is left to the gate below.
      - run: >
          clcheck --icd build/libdriver.so --level "$LEVEL" --edition "$EDITION" --baseline ci/fails.csv
          --shard ${{ matrix.shard }}/3 --out shard-${{ matrix.shard }} --overwrite || test $? = 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  gate:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: clcheck report shard-* --baseline ci/fails.csv --out report --overwrite
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
