name: images
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rows:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.table.outputs.matrix }}
    steps:
      - uses: actions/checkout@v4
      - id: table
        run: echo "matrix=$(docker/table.sh matrix)" >>"$GITHUB_OUTPUT"
  image:
    needs: rows
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.rows.outputs.matrix) }}
    env:
      ROCM: ${{ matrix.rocm }}
      FLAVOUR: ${{ matrix.flavour }}
    steps:
      - uses: actions/checkout@v4
      - run: make test-image
      - name: Publish
        if: startsWith(github.ref, 'refs/tags/v') && vars.IMAGE_REPOSITORY != ''
        env:
          REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: ci/publish.sh
