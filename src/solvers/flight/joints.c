#include "solvers/flight/joints.h"

#include "solvers/flight/contacts.h"

enum { MOST_NEAR = 32 };

// The walls within a few steps of a point.
typedef struct joint {
    workspace *workspace;
    const ball_state *ball;
    double tolerance, reach;
    const wall *candidates;
    const wall *walls[MOST_NEAR];
    int count;
} joint;

static bool is_beside(const joint *joint, const wall *wall, vec2 position) {
    return excess_at(joint->workspace, joint->ball, wall, position) <= joint->tolerance;
}

static bool note_if_near(void *context, int item) {
    joint *joint = context;
    const wall *wall = &joint->candidates[item];
    vec2 position = joint->ball->position;
    if (joint->count < MOST_NEAR && !wall_is_corner(wall) &&
        fabs(touch_at(joint->workspace, joint->ball, wall, 0, position).gap) <= joint->reach &&
        excess_at(joint->workspace, joint->ball, wall, position) <= joint->reach) {
        joint->walls[joint->count++] = wall;
    }
    return true;
}

static void find_walls(joint *joint) {
    const world *world = joint->workspace->world;
    for (int i = 0; i < world->body_count; i++) {
        const body *body = &world->bodies[i];
        int unindexed =
            body->watched_count + body->endless_count + (body->index ? 0 : body->finite_count);
        joint->candidates = world->walls + body->first_wall;
        for (int item = 0; item < unindexed; item++) {
            note_if_near(joint, item);
        }
        if (body->index) {
            pose pose = kinematics_pose(joint->workspace->kinematics, i, joint->ball->time, 0);
            vec2 place = pose_to_body(&pose, joint->ball->position);
            joint->candidates += unindexed;
            index_overlap(body->index, box_about(place, joint->reach / pose.scale), note_if_near,
                          joint);
        }
    }
}

// Whether a step to there would pass through a wall, as between two blocks corner to corner.
static bool is_barred(const joint *joint, vec2 there) {
    for (int i = 0; i < joint->count; i++) {
        const wall *wall = joint->walls[i];
        double before = touch_at(joint->workspace, joint->ball, wall, 0, joint->ball->position).gap;
        double after = touch_at(joint->workspace, joint->ball, wall, 0, there).gap;
        if (before >= -joint->tolerance && after < lesser(before, 0) - 0.25 * joint->tolerance &&
            is_beside(joint, wall, there)) {
            return true;
        }
    }
    return false;
}

// The direction in which the wall ends at the ball.
static vec2 past_end(workspace *workspace, const ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 place = pose_to_body(&pose, ball->position);
    bool is_first = norm(sub(place, wall->from)) < norm(sub(place, wall->to));
    vec2 along = left_of(wall_normal_at(wall, place));
    return rotate(pose.turn, times(is_first ? 1 : -1, along));
}

bool steps_over_joint(workspace *workspace, ball_state *ball, const wall *wall) {
    double tolerance = length_tolerance_at(workspace, ball->position);
    joint joint = {workspace, ball, 1.5 * tolerance, .reach = 2 * JOINT_STEP * tolerance};
    find_walls(&joint);
    vec2 outward = past_end(workspace, ball, wall);
    bool is_hidden = false;
    bool is_shared = false; // another shape ends here too
    for (int i = 0; i < joint.count; i++) {
        const struct wall *other = joint.walls[i];
        touch touch = touch_at(workspace, ball, other, 0, ball->position);
        double excess = excess_at(workspace, ball, other, ball->position);
        if (other->outline != wall->outline && fabs(touch.gap) <= joint.tolerance &&
            excess <= joint.tolerance) {
            is_hidden |= dot(touch.normal, outward) > CUSP_SINE;
            is_shared |= wall_has_ends(other) && excess >= -joint.reach;
        }
    }
    vec2 over = lifted_over_joint(workspace, ball->position, outward);
    if (is_hidden && !is_barred(&joint, over)) {
        ball->position = over;
        while (constraint_count(ball) > 0) {
            contacts_drop_constraint(ball->contacts, 0);
        }
        return true;
    }
    // The walls on the far side of a pinch touch the ball too, so it keeps to its own side.
    vec2 back = lifted_over_joint(workspace, ball->position, times(-1, outward));
    ball->position = is_shared && !is_barred(&joint, back) ? back : ball->position;
    return false;
}
