# For a driver's repository, as .github/workflows/clcheck.yml. The runners have clcheck installed.
name: clcheck

on: [push, pull_request]

jobs:
  shard:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      # The shards must test one build: this has to give the same build id on every runner.
      - run: cmake -B build && cmake --build build
      # Exit 1 is left to the gate below.
      - run: >
          clcheck --icd build/libdriver.so --baseline ci/fails.csv
          --shard ${{ matrix.shard }}/3 --out shard-${{ matrix.shard }} || test $? = 1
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
      - run: clcheck report shard-* --out report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
