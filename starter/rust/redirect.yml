      - name: Take Gamma from git, in place of the copy that Cargo.toml names
        run: |
          sed -i "/^gamma-platformer = /c gamma-platformer = { git = '$GAMMA_GIT', default-features = false }" Cargo.toml
