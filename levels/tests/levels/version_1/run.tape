# gamma tape version 1
30 right
12 right jump p2.left
20
1 p2.throw_bomb
