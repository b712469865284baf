# The child pipeline. The job "plan" adds a job "build" for each group, which extends ".build".
stages: [prepare, build, publish]

default:
  image: buildpack-deps:stable-curl

# Later stages get the parent's binary as this job's artifact.
tfwheel:
  stage: prepare
  needs:
    - pipeline: $PARENT_PIPELINE_ID
      job: plan
  script:
    - bin/tfwheel --version
  artifacts:
    paths: [bin/tfwheel]

# Add `tags` for a runner that is privileged and has enough memory and disk space.
.build:
  stage: build
  image: docker:27.2.0
  services: ["docker:27.2.0-dind"]
  variables:
    DOCKER_HOST: tcp://docker:2376
    DOCKER_TLS_VERIFY: "1"
    DOCKER_TLS_CERTDIR: /certs
    DOCKER_CERT_PATH: /certs/client
    # Docker mounts engine.json from here, and the service can access no other directory of the job.
    XDG_CONFIG_HOME: $CI_PROJECT_DIR/.config
    CACHE_COMPRESSION_LEVEL: fastest
    TIME_LIMIT: 2h15m
  timeout: 3h
  # Exit status 75 means that the time limit was reached: the retry resumes from the cache.
  retry:
    max: 2
    exit_codes: 75
  cache:
    key: tfwheel-$GROUP
    paths: [cache.tar.zst]
    when: always
  script:
    # On a full disk, Dagger would prune the cache before it is exported.
    - |
      mkdir -p "$XDG_CONFIG_HOME/dagger"
      echo '{"gc": {"enabled": false}}' > "$XDG_CONFIG_HOME/dagger/engine.json"
    - if [ -f cache.tar.zst ]; then bin/tfwheel cache import cache.tar.zst; fi
    - status=0
    - bin/tfwheel build-matrix --matrix matrix.yaml --group "$GROUP" --time-limit "$TIME_LIMIT" || status=$?
    - bin/tfwheel cache export cache.tar.zst
    - exit "$status"
  artifacts:
    paths: [dist]
    when: always
    expire_in: 1 week

# Also runs after a group has failed: the successful wheels are released, and the pipeline still fails.
publish:
  stage: publish
  when: always
  environment: releases
  script:
    - bin/tfwheel publish dist --to "${RELEASE_REPOSITORY:?}"
