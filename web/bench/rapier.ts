// The Galton board of tests/cases/galton/board.yaml in Rapier, at 120 steps a second.
import RAPIER from "@dimforge/rapier2d-compat";

const [WIDTH, HEIGHT, RADIUS, STEPS_A_SECOND, DURATION] = [1200, 1420, 5, 120, 30];

/** Gives the worst overlap of two balls at the end, in radii. */
export async function rapierBoard(starts: { x: number; y: number }[]): Promise<() => number> {
  await RAPIER.init();
  const { ColliderDesc, RigidBodyDesc } = RAPIER;
  const world = new RAPIER.World({ x: 0, y: -1000 });
  world.timestep = 1 / STEPS_A_SECOND;
  world.lengthUnit = 100;
  const add = (shape: RAPIER.ColliderDesc, body?: RAPIER.RigidBody) =>
    world.createCollider(shape.setRestitution(0.5).setFriction(0), body);
  const wall = (x0: number, y0: number, x1: number, y1: number) =>
    add(ColliderDesc.segment({ x: x0, y: y0 }, { x: x1, y: y1 }));
  for (const side of [-1, 1]) {
    add(
      ColliderDesc.cuboid(50, HEIGHT).setTranslation(
        WIDTH / 2 + side * (WIDTH / 2 + 50),
        HEIGHT / 2,
      ),
    );
    add(
      ColliderDesc.cuboid(WIDTH, 50).setTranslation(
        WIDTH / 2,
        HEIGHT / 2 + side * (HEIGHT / 2 + 50),
      ),
    );
    wall(WIDTH / 2 + (side * WIDTH) / 2, 1150, WIDTH / 2 + side * 25, 950);
  }
  for (let x = 40; x < WIDTH; x += 40) {
    wall(x, 0, x, 400);
  }
  for (let row = 0; row < 14; row++) {
    for (let x = 40 + 20 * (row % 2); x <= WIDTH - 40; x += 40) {
      add(ColliderDesc.ball(RADIUS).setTranslation(x, 440 + 35 * row));
    }
  }
  const balls = starts.map(({ x, y }) =>
    world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y)),
  );
  balls.forEach((ball) => add(ColliderDesc.ball(RADIUS), ball));
  return () => {
    for (let step = 0; step < DURATION * STEPS_A_SECOND; step++) {
      world.step();
    }
    const ends = balls.map((ball) => ball.translation());
    const nearest = ends.flatMap((a, i) =>
      Math.min(...ends.slice(0, i).map((b) => Math.hypot(a.x - b.x, a.y - b.y))),
    );
    return 2 - Math.min(...nearest) / RADIUS;
  };
}
