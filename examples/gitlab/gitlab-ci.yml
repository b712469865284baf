# Builds matrix.yaml, releases the wheels on GitHub, and serves their pip index on GitLab Pages.
# Copy this file to .gitlab-ci.yml and wheels.yml to .gitlab/wheels.yml. Set these CI/CD variables:
#   TFWHEEL_REPOSITORY  git URL of tfwheel's source
#   TFWHEEL_REF         a tag or commit of it
#   RELEASE_REPOSITORY  OWNER/NAME on GitHub, or the URL of an Enterprise repository
#   GITHUB_TOKEN        masked, and scoped to the environment "releases", which builds cannot access
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" || $CI_PIPELINE_SOURCE == "schedule"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      changes: [matrix.yaml]

stages: [plan, wheels, index]

plan:
  stage: plan
  image: golang:1.27
  script:
    - apt-get update && apt-get install --yes --no-install-recommends jq
    - git init /tmp/tfwheel
    - git -C /tmp/tfwheel fetch --depth 1 "${TFWHEEL_REPOSITORY:?}" "${TFWHEEL_REF:?}"
    - git -C /tmp/tfwheel checkout FETCH_HEAD
    # Built once for all jobs: tfwheel's version is in the key of every cached wheel.
    - CGO_ENABLED=0 go build -C /tmp/tfwheel -o "$CI_PROJECT_DIR/bin/" ./cmd/tfwheel
    - bin/tfwheel plan --matrix matrix.yaml
    - bin/tfwheel plan --matrix matrix.yaml --json > plan.json
    - |
      jq '{include: ".gitlab/wheels.yml", build: {extends: ".build", parallel: {matrix: [{GROUP: [.groups[].name]}]}}}' plan.json > groups.yml
  artifacts:
    paths: [bin/tfwheel, groups.yml]

# A dynamically generated matrix needs a child pipeline.
wheels:
  stage: wheels
  variables:
    PARENT_PIPELINE_ID: $CI_PIPELINE_ID
  trigger:
    include:
      - artifact: groups.yml
        job: plan
    strategy: depend

# Also runs after a group has failed, because the successful wheels are released.
pages:
  stage: index
  when: always
  image: buildpack-deps:stable-curl
  environment:
    name: releases
    action: access
  dependencies: [plan]
  script:
    - bin/tfwheel index --releases "${RELEASE_REPOSITORY:?}" --base-url "$CI_PAGES_URL/" --out public
  artifacts:
    paths: [public]
