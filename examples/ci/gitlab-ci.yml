# For a driver's repository, as .gitlab-ci.yml. The image has clcheck installed.
stages: [build, test, gate]

driver:
  stage: build
  script: cmake -B build && cmake --build build
  artifacts:
    paths: [build/libdriver.so]

shard:
  stage: test
  parallel: 3
  script:
    - clcheck --icd build/libdriver.so --baseline ci/fails.csv
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  # Exit 1 is left to the gate below.
  allow_failure:
    exit_codes: 1
  artifacts:
    when: always
    paths: [shard-*]

gate:
  stage: gate
  when: always
  script: clcheck report shard-* --out report
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
