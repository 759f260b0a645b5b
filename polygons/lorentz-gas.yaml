# A ball among discs wanders like a random walker, although nothing is left to chance.
# One cell with glued edges stands for the endless lattice. No straight line misses every disc, so
# the mean square distance from the start grows as 4 D t, with D about 0.17.
title: The Lorentz gas
time: 250
room: {regular: 6, radius: 1.1/cos(30deg), surface: periodic}
obstacles: [{circle: 1}]
balls: [{position: [1.1, 0.1], direction: 100deg}]
picture: {frame: unfolded}
