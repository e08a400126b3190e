# For a driver's repository, as .gitlab-ci.yml. The image has clcheck installed.
# Record ci/fails.csv with --update-baseline, at the level and edition that are set here. It then holds the
# device's claims and the cases that warn, so a driver that drops a feature fails the gate.
stages: [build, test, gate]

variables:
  LEVEL: quick
  EDITION: 3

driver:
  stage: build
  script: cmake -B build && cmake --build build
  artifacts:
    paths: [build/libdriver.so]

shard:
  stage: test
  parallel: 3
  script:
    - clcheck --icd build/libdriver.so --level "$LEVEL" --edition "$EDITION" --baseline ci/fails.csv
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX" --overwrite
  # Exit 1 is left to the gate below.
  allow_failure:
    exit_codes: 1
  artifacts:
    when: always
    paths: [shard-*]

gate:
  stage: gate
  when: always
  script: clcheck report shard-* --baseline ci/fails.csv --out report --overwrite
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
