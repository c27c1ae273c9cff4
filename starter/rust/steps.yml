      # Tests need no window, GPU or sound.
      - run: cargo test --no-default-features
