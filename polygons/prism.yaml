# A prism bends a ray twice the same way, and totally reflects the ones that meet it too steeply.
# The rays start from one lamp. Inside the glass they are slower by the factor n.
title: A prism
time: 10
obstacles: [{regular: 3, radius: 1.6, angle: 90deg, center: [0, -0.1], index: 1.5}]
balls: [{count: 15, position: [-3, 0.2], fan: [-12deg, 16deg], color: darkorange}]
picture: {window: [[-3.6, -2.2], [3.6, 2]]}
