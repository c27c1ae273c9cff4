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

# Glimmer Hollow
16 right
10 right jump
12 right
5
1 right
6
19 right
10 right jump
11 right
13
12 right
10 right jump
5 right
4
1 right
14
8 right
24 right jump
9 right

# Starlight Peak
34 right
20 right jump
1 right jump dash
3 right jump
3 right
1
4 left
6 right
14
31 right
1 right dash
15 right
2
