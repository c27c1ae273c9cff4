# The title
80
1 jump
1

# Clover Meadow
58 right
9 right jump
21 right
3
8 right
12 right jump
8 right

# Whisper Wood
11 right
13 right jump
66 right
24 right jump
5
1 right
7
20 right
24 right jump
9 right

# Sunset Cliffs
17 right
24 right jump
21 right
5
64 right
2
33 right
