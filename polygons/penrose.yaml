# Every wall of Penrose's room is a mirror, yet a lamp in the middle leaves four pockets dark.
# The mushrooms' tips are the foci of the half ellipses, and a ray that goes in between the foci
# comes out between them.
title: Penrose's unilluminable room
time: 40
room:
  path: >
    M 5 2 A 5 3 0 0 1 -5 2 V 0.6 H -4 V 2 A 1.5 2 0 0 0 -4 -2 V -0.6 H -5 V -2
    A 5 3 0 0 1 5 -2 V -0.6 H 4 V -2 A 1.5 2 0 0 0 4 2 V 0.6 H 5 Z
balls:
  - {count: 60, position: [0.7, 0.4], fan: [1deg, 355deg]}
