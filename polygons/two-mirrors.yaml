# Two mirrors at 60 degrees show five images of a candle, all on one circle round the corner.
# Each ray reaches the eye as if it came straight from an image.
title: Two mirrors, five images
time: 6
obstacles:
  - {vertices: [[3.6, 0], [0, 0], [3.6*cos(60deg), 3.6*sin(60deg)]], open: true}
  - {circle: 0.07, center: [2.967, 1.199], surface: absorb}
balls:
  - {position: [1.261, 0.985], direction: -52.00deg, color: '#2874d0'}
  - {position: [1.261, 0.985], direction: 128.00deg, color: '#f08c1a'}
  - {position: [1.261, 0.985], direction: 165.40deg, color: '#2ba35c'}
  - {position: [1.261, 0.985], direction: -112.33deg, color: '#dc3c50'}
  - {position: [1.261, 0.985], direction: -142.00deg, color: '#8c5cd0'}
picture:
  window: [[-2.2, -1.9], [3.9, 3.3]]
  subtitle: Dashed lines trace each ray back to its image
  axes: false
  arrowheads: true
  notes:
    - {point: [1.261, 0.985], text: candle}
    - {at: [3.25, 1.20], text: eye}
    - {line: [[1.261, -0.985], [2.030, 0.000]], color: '#2874d0'}
    - {point: [1.261, -0.985], text: 1 bounce, color: '#2874d0'}
    - {line: [[0.223, 1.584], [0.863, 1.494]], color: '#f08c1a'}
    - {point: [0.223, 1.584], text: 1 bounce, color: '#f08c1a'}
    - {line: [[0.223, -1.584], [1.785, 0.000]], color: '#2ba35c'}
    - {point: [0.223, -1.584], text: 2 bounces, color: '#2ba35c'}
    - {line: [[-1.483, 0.599], [0.500, 0.867]], color: '#dc3c50'}
    - {point: [-1.483, 0.599], text: 2 bounces, color: '#dc3c50'}
    - {line: [[-1.483, -0.599], [0.000, 0.000]], color: '#8c5cd0'}
    - {point: [-1.483, -0.599], text: 3 bounces, color: '#8c5cd0'}
