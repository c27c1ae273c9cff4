# gamma tape version 1
6 right
41 right jump
2 right
44 right jump
21 right
44 right jump
1 right
41 right jump
58 right
44 right jump
57 right
36 right jump
23 right
45 right jump
5 right
47 right jump
5 right
47 right jump
25 right
4 up
11 right
36 right jump
16 right
45 right jump
38 right
11
5 left
19 right jump
14 right
13 right jump
7 right
44 right jump
74 right
