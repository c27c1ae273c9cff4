      # Cargo.toml names a copy of Gamma that is not on this machine.
      - run: cargo add gamma-platformer --git "$GAMMA_GIT"
      # Tests need no window, GPU or sound.
      - run: cargo test --no-default-features
