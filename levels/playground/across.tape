# gamma tape version 1
8 right
19 right jump
1 right
18 right jump
1 right dash
5 right
5 right jump
16 right
1 right dash
15 right
18 right up jump fire
1 right
27 right jump
25 right
7 right jump
1 right up dash
26 right
14 right jump
1 right dash
17 right
1 right dash
8 right
3 right jump
1 right
1 right jump
1 down dash
5 right
1 up dash
27 right
1 right up dash
11 right
21 right jump
1 right
1 right jump
1 up dash
10 right
9 left jump
19 right jump
1 right up dash
8 right
26 right jump
1 right
42 right jump
1 right dash
45 right
12 right jump
1 right
31 right jump
1 right up dash
20 right
12 right jump
1 right up dash
19 right
5 right jump
1 dash
11 right
39 right jump
1 right
24 right jump
1 right
12 right jump
1 right
17 right jump
1 right
26 right jump
1 right down dash
9 right
17 right jump
1 right dash
14 right
1 right jump
1 right
14 left jump
1 right down dash
6 right
1 right dash
12 right
2 right jump
1 right dash
2 right
1
2 left
1 right down jump fire
15 right
1
5 right jump fire
23 right
6 right up
6 fire
6 right
14 right jump
1 right
4 right jump
1 right jump fire
1 right
2 right jump fire
1 right
8 right jump fire
1 right
8 left jump
1 left
23 right jump
1 right up dash
11 right
19 right jump fire
1 right dash
6 right
22 right jump fire
