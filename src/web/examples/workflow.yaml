jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - name: Run the tests
        shell: bash
        run: make test "SUITE=${{ matrix.suite }}" | tee test.log
