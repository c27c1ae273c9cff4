# The title
45
1 jump
1

# Clover Meadow
20
72 right
8 right jump
16 right
8
4 right
10 right jump
14 right
6
31 right
24 right jump
8 right
2
1 right
2
116 right
24 right jump
14 right
7
50 right
24 right jump
13 right
2
1 right
1
18 right
24 right jump
12 right
12
50 right
24 right jump
9 right
1
1 right
10
9 right
24 right jump
2 right
11
13 right
24 right jump
2 right
4
1 right
6
28 right
24 right jump
7 right
3
1 right
2
31 right
24 right jump
7 right
4
1 right
5
24 right
24 right jump
11 right
3
1 right
2
5 jump
23
51 right
5
47 right
24 right jump
9 right
12
15 right
24 right jump
8 right
1
1 right
7
14 right
24 right jump
9 right
15
15 right
24 right jump
8 right
4
1 right
11
75 right

# Whisper Wood
69 right
13 right jump
84 right
24 right jump
5
1 right
7
20 right
24 right jump
47 right
24 right jump
1 right
6
16 right
24 right jump
3 right
4
1 right
57
67 right
3
1 right
7
13 jump
24
12 right jump
16 right
5
33 right
8
1 down
2 down jump
33
46 right
10 right jump
11 right
9
27 right
2 left
63 right
24 right jump
1
1 right
15
42 right
24 right jump
5 right
21
18 right
24 right jump
5 right
4
1 right
7
10 right
24 right jump
1 right
3
1 right
19
14 right
24 right jump
1 right
23
56 right
24 right jump
12 right
1
15 right
24 right jump
7
103 right
8 left
2
1 left
11
73 right
12 right jump
13 right
8
47 right

# Sunset Cliffs
88 right
72 up
8
24 right
13 right jump
27 right
35
10 right jump
13 right
7
11 right
24 right jump
18 right
11
52 right
14
20 right
3
1 right
7
59 right
292
19 right
195
89 right
24 right jump
21 right
6
65 right
1
51 right
9
51 right
53
19 right
161
86 right
114
19 right
111
30 right
44
19 right
116
9 right
24 right jump
9 right
2
1 right
9
20 right
72 up
56 right

# Glimmer Hollow
179 right
24 right jump
15 right
5
1 right
5
99 right
10
20 right jump
6 right
17
114 right
10 right jump
12 right
12
19 right
10 right jump
10 right
2
1 right
11
11 right
10 right jump
6 right
18
8 right
24 right jump
7 right
1
1 right
12
110 right
24 right jump
17 right
4
13 right jump
71 right
72 up
3
24 left jump
1 left
4
1 left
7
8 left
23 left jump
1 jump
2
1 left
14
8 left
23 left jump
1 jump
17
8 left
24 left jump
8 left
13
23 left
80 right
6
265 right
24 right jump
9 right
12
123 right

# Starlight Peak
98 right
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
32 right
20 right jump
1 right jump dash
3 right jump
7 right
1
128 right
5
22 right jump
3 right
17 left jump
4 left
17 right jump
95 right
20 right jump
1 right jump dash
3 right jump
6 right
1
1 left
14 right
6
56 right
1 right dash
21 right
4
22 right jump
3 right
17 left jump
4 left
17 right jump
4 right
17 left jump
4 left
17 right jump
55 right
20 right jump
1 right jump dash
3 right jump
3 right
1
4 left
6 right
17
20 right
20 right jump
1 right jump dash
3 right jump
2 right
6 left
6
1 right
10
40 right
24 right jump
3 right
3
1 right
6
7 right
24 right jump
6
1 right
6
83 right
100
85 right
