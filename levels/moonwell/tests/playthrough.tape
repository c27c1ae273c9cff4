# The title
45
1 jump
20

# Willow End: the elder
36 right
6
1 up
60
1 jump
62
1 jump
2
6 right jump
24 right
6 right jump
24 right
6 right jump
18 right
6 right jump
6 right
6
6 right jump
63 right

# Clover Downs
60 right
6 right jump
6
6 left
6 right
3
36 right
6 right jump
9 jump
30 right
6
6 right jump
42 right
2
44 right
18 right jump
26 right
6 right jump
12 right
3
83 right
6
6 right
6 right jump
47 right
6 right jump
78 right

# The Old Shrine: the sword
48 right
6 jump
29 right
12 right jump
6 right
2
24 right
1
6 right jump
40 right
60
1 jump
2
65 right
1 fire
20
8 right
1 fire
20
12 right
6 up fire
29 right
6 right fire
6 jump fire
18 right jump
12 right fire
18 right
4 fire
7
15 right
12 right down
57 down

# Root Hollow
6 left down
24 down
12 left down
6 right
12
24 left jump
18 left
12 left jump
18 left
6 jump
6 left jump
2 fire
6
56 left
6 left fire
24 left
6
6 right
6
6 right
6
6 right jump
24 right
6 right jump
17 right
6 fire
24 right
6 right fire
18 right
1 fire
45 right
30
36 left jump
6 left
12 left jump
5 fire
6
12 left
6 left jump
18 left
6 left jump
18 left
6 left jump
60 left
6 left fire
10 left

# Glowcap Grotto
100 left
18 left jump
9
18 left jump
34 left
6
18 left
6 down fire
6
12 left
14
12 left fire
6 left
1 fire
6
47 left
18 left jump
22 left
6 down fire
12 left
24
6 left
6 left fire
70 left

# Otter's Pool: the pearl
122 left
10
18 left
6 right
64
1 jump
2
24 left jump
6 left down
6 left
6 left down
3 left
12 left down
6 left
6 left down
12 left
12 left down
18 left
6 left down
6 left
6 left down
6 left
6 left down
16 left
6 left down
6 left
12 left down
3 left
30 left jump
6
12 left jump
9 left
6 up
6
6 up
3 jump
12 left
12 left jump
12 left
1
28 left

# The Well: the winch
32 left
6 left jump
18 left
6
6 left jump
23 left
12 left jump
16 left
6 jump
12 right down
6 right jump
18 right
1
6 right jump
32 right
6
1 up
100
36 left
12 left jump
18 left
6 left down
4 left jump
12 jump
6 up
18 jump
6 up
13 jump
6 up
18 jump
5 up

# Willow End: the shop
6 left jump
12 jump
18 up
6 left down
2
89 left
6
1 up
40
1 jump
40
1 dash
10
132 left

# Heron Mere
64 left
6 left jump
18 left
6 left jump
29 left
6 left down
6 left
6 left down
12 left
6 left down
6 left
6 left down
6 left
6 left down
12 left
24 left down
12 down
24 left down
12 left
6 left down
6 left
6 left down
2 left
54 left jump
12
6 up
12
6 up
6
6 up
4 jump
18 left
6 left jump
6 left
2
12 left
6 left jump
18 left
6
6 jump
6
54 left

# Windy Crag: the feather
36 left jump
6 left
66 left jump
34 left
6 left jump
24 left
6 jump
6 left jump
30 left
7
6 left
6
6 right
6 left
5
18 right
30
54 right
6 right jump
12 right
12
18 right
6 right jump
12 right
11
12 right
6 right jump
12 right
6 left
6
24 right jump
28
12 left
6 left jump
18 left
4
24 left
6 left jump
18 left
6
6 left
6 left jump
18 left
1
12 left
62
1 jump
2
6 left jump
24 left
6 left jump
18 left
6 left jump
12 left
6
36 right
4
24 right
3
36 right
10
106 right
6 right jump
26 right

# Heron Mere, over the rock
72 right
72 right jump
3 right
17 right jump
6 right
6 right jump
12 right
3
58 right
6 right jump
18 right
2
6 right jump
18 right
6 right jump
24 right
6 right jump
82 right

# Willow End: the shop again
52 right
24 right jump
6 right
12 jump
13
36 right
12
1 up
40
1 jump
40
1 dash
10
105 right
12 right down
45 down

# The Well, and up its west side
107 down
6 left down
86 down
36 left
6 left jump
6 left
13
18 left jump
6 right
12 jump
14
18 left jump
6 right
3
6 jump
6 left jump
12 left
3
6 left

# Sunken Halls
146 left
12 left fire
6 left
1 fire
6
56 left
6 left jump
18 left
6 down fire
24 left
12
1 fire
66 left
6 left jump
18 left
6 left jump
12 left
6 right
2
12 left
12 left fire
6 left
1 fire
6
48 left
18 left jump
6
12 jump
54 left

# The Throne: three phases
52 left
10
30 left
61
1 jump
2
54 left
6 fire
12 left
18 jump
6 up fire
6
6 right jump
12 right
6
6 left fire
18 right
12
6 left fire
12 right
6
6 left
6
6 jump fire
6 right jump
6
6 right
6 left
6
6 jump fire
6 right
12
6 left jump
6
1 up fire
60
1 jump
20
6 jump
18 right
6 left fire
12 right
6 left
6
6 up fire
18 right
12 left
6 up fire
12 right
6 left
12 right
6 left fire
6
6 right jump
6 left jump
6 left
6 jump fire
6
24 left
6 right fire
12 left
12
6 left
1 right fire
60
1 jump
12
12 right
6 down fire
6 right
18
6 left
6 right
6 fire
12 right
12 left
6
6 right fire
30 right
6 fire
12 right
12 left
6 right
6 fire
12 down
6 right
6 left
6 up fire
6 left
12 down
6 right
6 down
1 fire
130
6 left jump
24 left
6 left jump
24 left
6 left jump
6 left
1

# The moon rises
266
1 jump
122
