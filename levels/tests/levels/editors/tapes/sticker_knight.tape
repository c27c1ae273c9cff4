# Over the ledges to the tower.
5 right
15 right jump
15 right
5 left jump
25 right
5 right jump
15 right
5 right jump
120 right
# Through the hall inside it.
5 right jump
65 right
10 left jump
5 left
10 right
5 right jump
35 right
20 right jump
5 right
