# A fan of rays in a round mirror folds into a caustic, the bright curve in a coffee cup.
title: A fan of rays in a round mirror
time: 3.1
room: {circle: 1}
balls:
  - {count: 31, position: [-0.75, 0], fan: [-30deg, 30deg]}
