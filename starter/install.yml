      - run: |
          cargo install gamma-platformer {source} --locked --profile dist --features gamepad
