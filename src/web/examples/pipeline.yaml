publish:
  stage: deploy
  before_script:
    - export IMAGE=shop/api
  script:
    - docker push "$IMAGE:$CI_COMMIT_SHORT_SHA"
