      - name: Take Gamma from git, in place of the copy that Cargo.toml names
        run: |
          perl -pi -e 's/^gamma-platformer = .*/gamma-platformer = { git = "$ENV{GAMMA_GIT}", default-features = false }/' Cargo.toml
