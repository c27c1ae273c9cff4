      # GitHub cannot reach the copy of Gamma that made this game. In the repository's settings, set
      # the Actions variable GAMMA_GIT to the address of a git repository that holds Gamma's source.
      - name: Find Gamma
        env:
          GAMMA_GIT: ${{ vars.GAMMA_GIT }}
        run: |
          echo "GAMMA_GIT=${GAMMA_GIT:?set this Actions variable to a git repository of Gamma}" >>"$GITHUB_ENV"
