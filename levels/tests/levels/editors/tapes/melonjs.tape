# Over the water and the crates.
10 right
20 right jump
20 right
5 right jump
20 right
20 right
5 left
5 right jump
40 right
5 up
5 right
# Up the slope, and past the slime to the castle.
5 right jump
50 right
