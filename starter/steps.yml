      # Tests need no window or GPU. With `sound`, the sound files are checked too.
      - run: |
          cargo install gamma-platformer {source} --locked --no-default-features --features sound
      - run: gamma check .
      - run: gamma test --html report.html
      - if: failure()
        uses: actions/upload-artifact@v4
        with: { name: report, path: report.html }
