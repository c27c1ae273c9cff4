# Down the first ladder into the level below, and back.
65 right
10 left
10 right
10 down
35 right
10 left
135 up
5 right
5 down
# Up the second ladder, and along to the third.
30 right
90 up
5 right jump
80 right
30 right jump
5 down
# Into the level above, back, and out to the east.
90 up
90 down
10 up
90 right
