# Over the hill, and on to the moving platform.
75 right
5 left
30 right jump
10 left
30 right jump
5 left
# Off it, and up the ladder to the flag.
15 left jump
10 left
5 right
10 left
75 up
30 right
